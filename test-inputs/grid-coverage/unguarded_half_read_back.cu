// An unguarded kernel writes 512 of the 1,024 elements that are read back.
#include <cstdio>

__global__ void squares(int* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i * i;  // expect: cuda-grid-coverage
}

int main() {
  int host[1024];
  int* x;
  cudaMalloc(&x, 1024 * sizeof(int));
#if BUG
  squares<<<4, 128>>>(x);  // expect: cuda-grid-coverage
#else
  squares<<<8, 128>>>(x);
#endif  // BUG
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);  // expect: cuda-grid-coverage
  std::printf("%d\n", host[1023]);
  cudaFree(x);
}
