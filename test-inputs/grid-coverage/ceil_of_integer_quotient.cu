// ceil is applied after an integer division has already rounded down.
#include <cmath>
#include <cstdlib>

__global__ void iota(int* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;  // expect: cuda-grid-coverage
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1000;
  if (n < 256 || n > 1 << 20) return 2;
  int* x;
  cudaMalloc(&x, n * sizeof(int));
#if BUG
  const int blocks = std::ceil(n / 256);  // expect: cuda-grid-coverage
#else
  const int blocks = std::ceil(n / 256.0);
#endif  // BUG
  iota<<<blocks, 256>>>(x, n);  // expect: cuda-grid-coverage
  return cudaDeviceSynchronize() != cudaSuccess;
}
