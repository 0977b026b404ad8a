// message: inferred 2 include folders: include, third_party/tiles
#include "app/config.h"

__global__ void blur(float* line) {
  __shared__ float tile[tileSize];
  tile[threadIdx.x] = line[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  line[threadIdx.x] = (tile[threadIdx.x] + tile[threadIdx.x ^ 1]) / 2;
}

void blurLine(float* line) { blur<<<1, threads>>>(line); }
