// Code behind a comparison of two loaded bounds is run, whichever is made up larger.
__global__ void shift(const int* bounds, int* out) {
  __shared__ int slots[65];
  if (bounds[blockIdx.x] - bounds[blockIdx.x + 1] <= 16) return;
  slots[threadIdx.x + 1] = out[threadIdx.x];
  slots[0] = 0;
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[threadIdx.x] = slots[threadIdx.x];  // expect: cuda-data-race
}

void run(const int* bounds, int* out) { shift<<<1, 64>>>(bounds, out); }
