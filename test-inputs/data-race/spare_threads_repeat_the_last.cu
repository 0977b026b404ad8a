// Threads past the end repeat the last one's work, and store what it stores.
__global__ void twice(const float* in, float* out, unsigned count) {
  __shared__ float stage[64];
  unsigned i = threadIdx.x;
  if (i >= count) i = count - 1;
  stage[threadIdx.x] = in[i];
  __syncthreads();
#if BUG
  out[i] = in[threadIdx.x];  // expect: cuda-data-race
#else
  out[i] = 2 * stage[threadIdx.x];
#endif  // BUG
}

void run(const float* in, float* out) { twice<<<1, 64>>>(in, out, 50); }
