// A count from out of sight may be small enough, and still leave a round to run.
__global__ void gather(float* out, int channels) {
  __shared__ float sums[16];
  if (threadIdx.x < 16) sums[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  float total = 0;
#if BUG
  for (int i = 0; i < channels / 32; ++i) total += sums[i + threadIdx.x];  // expect: cuda-shared-size-mismatch
#else
  for (int i = 0; i < channels / 32; ++i) total += sums[i];
#endif  // BUG
  out[threadIdx.x] = total;
}

void run(float* out, int channels) { gather<<<1, 64>>>(out, channels); }
