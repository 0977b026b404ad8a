#include "common.cuh"

__global__ void axpy(float a, const float *x, float *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] += a * x[i];
}

std::vector<float> addScaled(float a, const std::vector<float> &x, const std::vector<float> &y) {
  if (x.size() != y.size()) throw std::invalid_argument("lengths differ");
  Buffer<float> dx(x), dy(y);
  axpy<<<256, 256>>>(a, dx.get(), dy.get(), x.size());
  return dy.download();
}
