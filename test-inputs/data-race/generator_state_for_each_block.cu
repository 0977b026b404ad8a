// The threads of a block share one of cuRAND's states.
#include <curand_kernel.h>

__global__ void draw(curandState* states, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
  out[i] = curand_uniform(&states[blockIdx.x]);  // expect: cuda-data-race
#else
  out[i] = curand_uniform(&states[i]);
#endif  // BUG
}

void run(curandState* states, float* out) { draw<<<4, 64>>>(states, out); }
