// The running maximum starts from INFINITY, a built-in function that orders nothing.
#include <cmath>

__global__ void blockMax(const float* x, float* out) {
  __shared__ float stage[64];
  stage[threadIdx.x] = x[threadIdx.x];
#if BUG
#else
  __syncthreads();
#endif  // BUG
  float best = -INFINITY;
  for (int i = 0; i < 64; ++i) best = fmaxf(best, stage[i]);  // expect: cuda-data-race
  out[threadIdx.x] = best;
}

void findMax(const float* x, float* out) { blockMax<<<1, 64>>>(x, out); }
