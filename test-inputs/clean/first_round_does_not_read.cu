// The buffer is read only once an earlier launch has written it.
__global__ void gather(float* sums, const float* in, int round) {
  sums[threadIdx.x] = (round > 0 ? sums[threadIdx.x] : 0) + in[round];
}

void run(const float* in, int rounds) {
  float* sums;
  cudaMalloc(&sums, 32 * sizeof(float));
  for (int round = 0; round < rounds; ++round) gather<<<1, 32>>>(sums, in, round);
  cudaFree(sums);
}
