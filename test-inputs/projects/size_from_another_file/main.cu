#include "tuning.h"

__global__ void mirror(float* data) {
  __shared__ float stage[256];
  stage[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = stage[threadIdx.x ^ 1];
}

__global__ void number(float* data) { data[threadIdx.y * 32 + threadIdx.x] = 1; }

__global__ void clear(float* data) {
  data[threadIdx.x] = 0;  // expect: cuda-out-of-bounds
}

void run(float* data) {
  mirror<<<1, threadsPerBlock()>>>(data);
  int rows, columns;
  chooseTile(1024, &rows, columns);
  number<<<1, dim3(columns, rows)>>>(data);  // expect: cuda-launch-limits
  float* scratch = deviceFloats(128);
  clear<<<1, 128>>>(scratch);
  cudaFree(scratch);
}
