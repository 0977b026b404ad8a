// message: setup.cpp:
#include "job.h"

__global__ void zero(Job job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < job.width) job.cells[blockIdx.y * job.width + x] = 0;  // expect: cuda-out-of-bounds
}

void clear(const Job& job) { zero<<<dim3((job.width + 63) / 64, job.height), 64>>>(job); }
