// The grid-stride loop handles two elements a trip but tests only the first.
__global__ void negate(double* x, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 2 * stride) {
    x[i] = -x[i];
#if BUG
    x[i + stride] = -x[i + stride];  // expect: cuda-out-of-bounds
#else
    if (i + stride < n) x[i + stride] = -x[i + stride];
#endif  // BUG
  }
}

int main() {
  const int n = 5000;
  double* x;
  cudaMalloc(&x, n * sizeof(double));
  cudaMemset(x, 0, n * sizeof(double));
  negate<<<4, 256>>>(x, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
