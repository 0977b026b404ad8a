#include <cuda_runtime.h>
#include <filter.h>

int main() {
  const int n = 1 << 16;
  float *in, *out;
  cudaMalloc(&in, (n + TAPS - 1) * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, (n + TAPS - 1) * sizeof(float));
  filter(movingAverage(), in, out, n);
  cudaError_t status = cudaDeviceSynchronize();
  cudaFree(in);
  cudaFree(out);
  return status != cudaSuccess;
}
