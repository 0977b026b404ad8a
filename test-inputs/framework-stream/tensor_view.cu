// A kernel on a tensor of tvm-ffi is launched on the default stream.
#include "frameworks.h"

__global__ void first(float* x) { *x = 0; }

void clear(tvm::ffi::TensorView x) {
  tvm::ffi::CUDADeviceGuard guard(x.device().device_id);
  auto stream = static_cast<cudaStream_t>(TVMFFIEnvGetStream(2, x.device().device_id));
#if BUG
  first<<<1, 1>>>(static_cast<float*>(x.data_ptr()));  // expect: cuda-framework-stream
#else
  first<<<1, 1, 0, stream>>>(static_cast<float*>(x.data_ptr()));
#endif  // BUG
}
