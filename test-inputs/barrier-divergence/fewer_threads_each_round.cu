// Each round one more thread skips the barrier, but it stays in the loop.
__global__ void drain(float* out) {
  __shared__ float stage[64];
  stage[threadIdx.x] = threadIdx.x;
  for (int round = 0; round < 64; ++round) {
#if BUG
    if (threadIdx.x > round) {
      out[threadIdx.x] += stage[threadIdx.x];
      __syncthreads();  // expect: cuda-barrier-divergence
    }
#else
    if (threadIdx.x > round) out[threadIdx.x] += stage[threadIdx.x];
    __syncthreads();
#endif  // BUG
  }
}

void drainAll(float* out) { drain<<<1, 64>>>(out); }
