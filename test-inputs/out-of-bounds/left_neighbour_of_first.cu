// The first thread reads the element before the allocation.
__global__ void differences(const int* x, int* d, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
#if BUG
  d[i] = x[i] - x[i - 1];  // expect: cuda-out-of-bounds
#else
  d[i] = x[i] - x[max(i - 1, 0)];
#endif  // BUG
}

int main() {
  int* x;
  cudaMalloc(&x, 700 * sizeof(int));
  int* d;
  cudaMalloc(&d, 700 * sizeof(int));
  cudaMemset(x, 0, 700 * sizeof(int));
  differences<<<6, 128>>>(x, d, 700);
  return cudaDeviceSynchronize() != cudaSuccess;
}
