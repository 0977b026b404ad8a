#include "common.cuh"

#include <algorithm>
#include <map>

__global__ void countBytes(const uint8_t *bytes, int n, unsigned *counts) {
  __shared__ unsigned bins[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) atomicAdd(&counts[bin], bins[bin]);
}

std::vector<unsigned> histogram(const std::vector<uint8_t> &bytes) {
  Buffer<uint8_t> in(bytes);
  Buffer<unsigned> counts(256);
  counts.clear();
  countBytes<<<120, 128>>>(in.get(), bytes.size(), counts.get());
  return counts.download();
}
