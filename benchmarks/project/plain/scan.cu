#include "common.cuh"

#include <functional>
#include <numeric>

__global__ void scanRows(int *rows) {
  __shared__ int stage[2][512];
  int *row = rows + blockIdx.x * 512;
  const int t = threadIdx.x;
  int side = 0;
  stage[side][t] = row[t];
  for (int step = 1; step < 512; step *= 2, side ^= 1) {
    __syncthreads();
    stage[side ^ 1][t] = stage[side][t] + (t >= step ? stage[side][t - step] : 0);
  }
  row[t] = stage[side][t];
}

std::vector<int> prefixSums(const std::vector<int> &rows) {
  Buffer<int> data(rows);
  scanRows<<<rows.size() / 512, 512>>>(data.get());
  return data.download();
}
