// The maskless __ballot and __shfl do not exist on sm_70 and later.
__device__ int firstPositive(int v) {
#if BUG
  const unsigned positive = __ballot(v > 0);  // expect: cuda-warp-mask
  return positive ? __shfl(v, __ffs(positive) - 1) : 0;  // expect: cuda-warp-mask
#else
  const unsigned positive = __ballot_sync(~0u, v > 0);
  return positive ? __shfl_sync(~0u, v, __ffs(positive) - 1) : 0;
#endif  // BUG
}

__global__ void spread(int* x) { x[threadIdx.x] = firstPositive(x[threadIdx.x]); }

void run(int* x) { spread<<<1, 64>>>(x); }
