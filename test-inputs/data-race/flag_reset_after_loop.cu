// Thread 0 resets the shared total after the loop while others still read it in the last round.
__global__ void countRounds(const int* x, int rounds, int* out) {
  __shared__ int total;
  int mine = 0;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicOr(&total, x[round * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (total != 0) ++mine;
  }
#if BUG
#else
  __syncthreads();
#endif  // BUG
  if (threadIdx.x == 0) total = 0;  // expect: cuda-data-race
  __syncthreads();
  atomicAdd(&total, mine);
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}
