// message: launch.cu:
#include "kernels.cuh"

template <typename T, int Tile>
__global__ void reverse(T* data) {
  __shared__ T tile[Tile];
  tile[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

template __global__ void reverse<float, 64>(float*);
template __global__ void reverse<float, 512>(float*);
