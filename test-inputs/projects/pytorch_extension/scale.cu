// message: 'x.numel()' is
#include <ATen/ATen.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

template <typename T>
__global__ void twice(const T* in, T* out, int64_t n) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
#if BUG
#else
  if (i >= n) return;
#endif  // BUG
  out[i] = in[i] + in[i];  // expect: cuda-out-of-bounds
}

at::Tensor doubled(const at::Tensor& x) {
  const c10::cuda::OptionalCUDAGuard guard(at::device_of(x));
  at::Tensor y = at::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "doubled", [&] {
    twice<<<(x.numel() + 255) / 256, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), x.numel());
  });
  return y;
}

// This is ambiguous without the flags that PyTorch gives an extension.
__device__ bool isLess(at::Half a, at::Half b) { return a < b; }

__global__ void firstOfRow(const float* in, float* out) {
  __shared__ float row[128];
  row[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = row[0];
}

at::Tensor firsts(at::Tensor x) {
#if BUG
  TORCH_CHECK(x.size(1) == 256, "rows of 256");
#else
  TORCH_CHECK(x.size(1) == 128, "rows of 128");
#endif  // BUG
  const c10::cuda::CUDAGuard guard(x.device());
  at::Tensor y = at::zeros({x.size(0)}, x.options());
  firstOfRow<<<x.size(0), x.size(1), 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), y.data_ptr<float>());
  return y;
}

__global__ void count(int64_t* total) { *total += 1; }

at::Tensor counted(const at::Tensor& like) {
  const c10::cuda::CUDAGuard guard(like.get_device());
#if BUG
  at::Tensor total = at::zeros({1}, at::kLong);
  int64_t* data = total.data_ptr<long>();  // expect: cuda-type-size-mismatch
#else
  at::Tensor total = at::zeros({1}, like.options().dtype(at::kLong));
  int64_t* data = total.data_ptr<int64_t>();
#endif  // BUG
  count<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(data);  // expect: cuda-host-pointer-on-device
  return total;
}

float first(const at::Tensor& x) {
  TORCH_CHECK(x.is_cuda());
#if BUG
  return *x.data_ptr<float>();  // expect: cuda-device-pointer-on-host
#else
  const at::Tensor copy = x.cpu();
  return *copy.data_ptr<float>();
#endif  // BUG
}
