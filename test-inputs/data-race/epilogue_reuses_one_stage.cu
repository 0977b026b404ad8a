// The result overwrites the ring's first stage, which is the last one read for one length in three.
__global__ void total(const float* in, float* out, int length) {
  __shared__ float ring[3][64];
  int stage = 2;
  for (int k = 0; k < length; ++k) {
    stage = (stage + 1) % 3;
    ring[stage][threadIdx.x] = in[k * 64 + threadIdx.x];
    __syncthreads();
  }
  const float last = ring[stage][63 - threadIdx.x];  // expect: cuda-data-race
#if BUG
#else
  __syncthreads();
#endif  // BUG
  ring[0][threadIdx.x] = last;  // expect: cuda-data-race
  __syncthreads();
  out[threadIdx.x] = ring[0][0];
}

void run(const float* in, float* out, int length) { total<<<1, 64>>>(in, out, length / 256); }
