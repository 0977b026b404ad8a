// No single launch covers the guarded range, but together they do.
#include <cstdio>

__global__ void iota(int* x, int first, int n) {
  const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

int main() {
  const int n = 10000, perLaunch = 8 * 128;
  int* x;
  cudaMalloc(&x, n * sizeof(int));
  for (int first = 0; first < n; first += perLaunch) iota<<<8, 128>>>(x, first, n);
  static int host[n];
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%d\n", host[n - 1]);
  return cudaFree(x) != cudaSuccess;
}
