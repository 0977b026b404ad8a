// The stencil writes the array that other threads read, because the launch passes one buffer as input and output.
#include <utility>

__global__ void relax(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = 0.5f * (in[i - 1] + in[i + 1]);  // expect: cuda-data-race
}

int main() {
  const int n = 4000;
  float* a;
  cudaMalloc(&a, n * sizeof(float));
  float* b;
  cudaMalloc(&b, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  cudaMemset(b, 0, n * sizeof(float));
  for (int step = 0; step < 10; ++step) {
#if BUG
    relax<<<16, 256>>>(a, a, n);  // expect: cuda-data-race
#else
    relax<<<16, 256>>>(a, b, n);
    std::swap(a, b);
#endif  // BUG
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
