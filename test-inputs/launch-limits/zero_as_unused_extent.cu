// The unused grid extents are given as 0 rather than 1.
__global__ void iota(int* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

cudaError_t fillIota(int* x, int n, cudaStream_t stream) {
  if (n <= 0) return cudaSuccess;
#if BUG
  dim3 grid((n - 1) / 128 + 1, 0, 0);  // expect: cuda-launch-limits
#else
  dim3 grid((n - 1) / 128 + 1, 1, 1);
#endif  // BUG
  void* args[] = {&x, &n};
  return cudaLaunchKernel((void*)iota, grid, dim3(128), args, 0, stream);  // expect: cuda-launch-limits
}
