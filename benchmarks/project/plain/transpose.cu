#include "common.cuh"

#include <chrono>
#include <iostream>
#include <memory>

__global__ void transposeTiles(const float *in, float *out, int rows, int cols) {
  __shared__ float tile[32][33];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

std::vector<float> transpose(const std::vector<float> &matrix, int rows, int cols) {
  Buffer<float> in(matrix), out(rows * cols);
  const dim3 grid(blocksFor(cols, 32), blocksFor(rows, 32));
  transposeTiles<<<grid, dim3(32, 8)>>>(in.get(), out.get(), rows, cols);
  return out.download();
}
