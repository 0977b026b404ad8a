// Rows that would share all of their slots show that the block has only one.
__global__ void sum_rows(const float* in, float* out) {
  extern __shared__ float sums[];
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];  // expect: cuda-data-race
#if BUG
#else
    __syncthreads();
#endif  // BUG
  }
  if (threadIdx.x == 0) out[row] = sums[0];
}
