#include "common.cuh"

#include <fstream>
#include <iostream>

#include <utility>

__global__ void diffuse(const float *now, float *next, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int at = y * side + x;
  next[at] = (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]) / 4;
}

std::vector<float> relax(const std::vector<float> &plate, int side, int steps) {
  Buffer<float> a(plate), b(plate);
  float *now = a.get(), *next = b.get();
  for (int step = 0; step < steps; ++step) {
    diffuse<<<dim3(blocksFor(side, 16), blocksFor(side, 16)), dim3(16, 16)>>>(now, next, side);
    std::swap(now, next);
  }
  return steps % 2 == 0 ? a.download() : b.download();
}
