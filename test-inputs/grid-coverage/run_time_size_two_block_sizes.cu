// The grid is sized for 256 threads a block and launched with 128, whatever the length is.
__global__ void negate(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = -x[i];
}

void negateAll(float* x, int n) {
#if BUG
  negate<<<(n + 255) / 256, 128>>>(x, n);  // expect: cuda-grid-coverage
#else
  negate<<<(n + 127) / 128, 128>>>(x, n);
#endif  // BUG
}
