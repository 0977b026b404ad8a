#include "c10.h"
#include "frameworks.h"

__global__ void clearRows(float* x, int64_t columns, int64_t stride) {
#if BUG
  for (int i = threadIdx.x; i <= columns; i += blockDim.x)
#else
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
#endif  // BUG
    x[blockIdx.x * stride + i] = 0;  // expect: cuda-out-of-bounds
}

// The rows may have gaps, so the tensor spans more than its elements.
void strided(tvm::ffi::TensorView x, cudaStream_t stream) {
  if (x.ndim() != 2) throw 1;
  tvm::ffi::CUDADeviceGuard guard(x.device().device_id);
  clearRows<<<x.size(0), 128, 0, stream>>>(static_cast<float*>(x.data_ptr()), x.size(1), x.stride(0));
}

__global__ void readRows(const int* x, int* any, int columns) {
#if BUG
  for (int i = threadIdx.x; i <= columns; i += blockDim.x)
#else
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
#endif  // BUG
    if (x[int64_t{blockIdx.x} * columns + i]) *any = 1;  // expect: cuda-out-of-bounds
}

void byRows(const torch::stable::Tensor& x, int* any, cudaStream_t stream) {
  const int64_t rows = x.numel() / x.size(-1);
#if BUG
#else
  const torch::stable::DeviceGuard guard(x.get_device_index());
#endif  // BUG
  readRows<<<rows, 128, 0, stream>>>(x.mutable_data_ptr<int>(), any, x.size(-1));  // expect: cuda-wrong-device
}

__global__ void clear(float* x, int64_t n) {
  const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
#if BUG
#else
  if (i < n)
#endif  // BUG
  x[i] = 0;  // expect: cuda-out-of-bounds
}

void plain(DLTensor* x, cudaStream_t stream) {
  if (x->ndim != 1) throw 1;
  cudaSetDevice(x->device.device_id);
  clear<<<(x->shape[0] + 127) / 128, 128, 0, stream>>>(static_cast<float*>(x->data), x->shape[0]);
}

__global__ void mark(int* x) { *x = 1; }

void afterChoosing(const torch::stable::Tensor& x, cudaStream_t stream) {
#if BUG
#else
  c10::cuda::MaybeSetDevice(x.get_device_index());
#endif  // BUG
  mark<<<1, 1, 0, stream>>>(x.mutable_data_ptr<int>());  // expect: cuda-wrong-device
}

void afterExchanging(const torch::stable::Tensor& x, cudaStream_t stream) {
#if BUG
#else
  c10::cuda::ExchangeDevice(x.get_device_index());
#endif  // BUG
  mark<<<1, 1, 0, stream>>>(x.mutable_data_ptr<int>());  // expect: cuda-wrong-device
}

// Its caller holds the guard, though no run gets here through that caller.
void spareWay(const torch::stable::Tensor& x, cudaStream_t stream) {
  mark<<<1, 1, 0, stream>>>(x.mutable_data_ptr<int>());
}

void guardedCaller(const torch::stable::Tensor& x, cudaStream_t stream) {
  const torch::stable::DeviceGuard guard(x.get_device_index());
  const bool usesSpareWay = false;
  if (usesSpareWay) spareWay(x, stream);
}
