#pragma once
#include <cuda_runtime.h>

void launchColumnSums(dim3 grid, dim3 block, const float* in, int rows, float* sums);

inline void columnSums(dim3 grid, dim3 block, const float* in, int rows, float* sums) {
  launchColumnSums(grid, block, in, rows, sums);
}
