// The block size macro is 128 on the host and 256 in device code, where it is the index stride.
#if BUG
#if __CUDA_ARCH__ >= 700  // expect: cuda-arch-in-host-code
#define THREADS 256  // expect: cuda-arch-in-host-code
#else
#define THREADS 128  // expect: cuda-arch-in-host-code
#endif
#else
#define THREADS 256
#endif  // BUG

__global__ void number(int* x, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;  // expect: cuda-arch-in-host-code
  if (i < n) x[i] = i;
}

int main() {
  const int n = 5000;
  int* x;
  cudaMalloc(&x, n * sizeof(int));
  number<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, n);  // expect: cuda-arch-in-host-code
  return cudaDeviceSynchronize() != cudaSuccess;
}
