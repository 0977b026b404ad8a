// The grid is rounded up for a length from the command line, and the kernel has no guard.
#include <cstdlib>

__global__ void ramp(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
#else
  if (i >= n) return;
#endif  // BUG
  x[i] = float(i) / n;  // expect: cuda-out-of-bounds
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1000;
  if (n < 1 || n > 1 << 24) return 2;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  ramp<<<(n + 255) / 256, 256>>>(x, n);  // expect: cuda-out-of-bounds
  return cudaDeviceSynchronize() != cudaSuccess;
}
