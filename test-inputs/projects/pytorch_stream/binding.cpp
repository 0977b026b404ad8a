#include <ATen/ATen.h>
#include <c10/cuda/CUDAStream.h>

void negate(float* data, int n, cudaStream_t stream);

void negateTensor(at::Tensor x) {
#if BUG
  negate(x.data_ptr<float>(), x.numel(), nullptr);
#else
  negate(x.data_ptr<float>(), x.numel(), c10::cuda::getCurrentCUDAStream());
#endif  // BUG
}
