// Halving 96 comes to 3, and then leaves the third sum behind.
// message: takes in 64 values, but the block puts in 96, so some are dropped
__global__ void total(const float* in, float* out) {
  extern __shared__ float part[];
  float own = in[threadIdx.x];
  part[threadIdx.x] = own;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] = own = own + part[threadIdx.x + half];  // expect: cuda-reduction-shape
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, own / blockDim.x);
}

void run(const float* in, float* out) {
#if BUG
  total<<<1, 96, 96 * sizeof(float)>>>(in, out);
#else
  total<<<1, 128, 128 * sizeof(float)>>>(in, out);
#endif  // BUG
}
