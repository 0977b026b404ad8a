// Thread 0 clears the shared counter while the others already add to it atomically.
__global__ void countMatches(const int* x, int n, int wanted, int* perBlock) {
  __shared__ int matches;
  if (threadIdx.x == 0) matches = 0;  // expect: cuda-data-race | cuda-uninitialized-shared
#if BUG
#else
  __syncthreads();
#endif  // BUG
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (x[i] == wanted) atomicAdd(&matches, 1);  // expect: cuda-data-race | cuda-uninitialized-shared
  __syncthreads();
  if (threadIdx.x == 0) perBlock[blockIdx.x] = matches;
}
