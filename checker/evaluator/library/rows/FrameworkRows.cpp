// The C functions behind PyTorch's stable interface and tvm-ffi.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Rows = std::to_array<Row>({
    {"aoti_torch_get_current_cuda_stream torch_get_current_cuda_blas_handle",
     "", "answers(); returns(0)"},
    {"TVMFFIEnvGetStream TVMFFIBacktrace "
     "c10::c10_cuda_check_implementation",
     "", "answers()"},
    {"c10::current_device torch::getCurrentDeviceIndex", "",
     "returns(currentDevice())"},
    {"c10::set_device c10::SetDevice c10::MaybeSetDevice", "",
     "choosesDevice(?device)"},
    {"c10::ExchangeDevice c10::MaybeExchangeDevice", "",
     "returns(currentDevice()); choosesDevice(?device)"},
});

} // namespace

RowSet frameworkRows() { return {Vendor::Runtime, Rows}; }

} // namespace cudatidy
