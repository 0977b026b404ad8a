// The grid is capped at 64 blocks, but the kernel handles one element per thread.
__global__ void fill(float* x, int n) {
#if BUG
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 1.f;  // expect: cuda-grid-coverage
#else
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] = 1.f;
#endif  // BUG
}

static int blocksFor(int n) { return min((n + 255) / 256, 64); }  // expect: cuda-grid-coverage

int main() {
  const int n = 100000;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  fill<<<blocksFor(n), 256>>>(x, n);  // expect: cuda-grid-coverage
  return cudaDeviceSynchronize() != cudaSuccess;
}
