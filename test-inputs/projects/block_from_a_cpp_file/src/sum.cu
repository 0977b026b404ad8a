// The block comes through an inline wrapper and a C interface.
// message: launched here with
// message: src/model.cc:
#include "sum.h"

__global__ void partialSums(const float* in, float* out, int n) {
  __shared__ float part[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? in[i] : 0;  // expect: cuda-shared-size-mismatch
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = part[0] + part[blockDim.x - 1];
}

void sumFloats(dim3 grid, dim3 block, const float* in, float* out, int n) { partialSums<<<grid, block>>>(in, out, n); }
