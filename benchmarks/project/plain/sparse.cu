#include "common.cuh"

#include <algorithm>
#include <iostream>
#include <sstream>

__global__ void rowPerWarp(const int *starts, const int *columns, const float *values,
                           const float *x, float *y, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) sum += values[k] * x[columns[k]];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (lane == 0) y[row] = sum;
}

void multiplySparse(const int *starts, const int *columns, const float *values, const float *x,
                    float *y, int rows, cudaStream_t stream) {
  rowPerWarp<<<blocksFor(rows, 8), 256, 0, stream>>>(starts, columns, values, x, y, rows);
  check(cudaGetLastError());
}
