// PyTorch's ways to choose a GPU without a guard. They are a library's, and so
// are taken to leave the current GPU alone unless a row says otherwise.
#pragma once
#pragma GCC system_header
#include <cstdint>

namespace c10::cuda {
cudaError_t MaybeSetDevice(int8_t device);
int8_t ExchangeDevice(int8_t device);
}  // namespace c10::cuda
