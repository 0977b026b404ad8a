#include "launchers.h"

template <class T> __global__ void mirror(T* data) {
  __shared__ T stage[128];
  stage[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = stage[threadIdx.x ^ 1];
}

LAUNCHER(float)
