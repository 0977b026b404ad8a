// The 32-bit products wrap as a hash should, and are reduced before they index anything.
#include <cstdint>

__global__ void countBuckets(unsigned* buckets, size_t size, uint64_t* seeds) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  uint32_t h = i * 2654435761u;
  h = (h ^ h >> 15) * 0x85ebca6bu;
  atomicAdd(&buckets[h % size], 1u);
  atomicAdd(&buckets[i * 2654435761u >> 22], 1u);
  seeds[i] = h * 1664525u + 1013904223u;
}

int main() {
  unsigned* buckets;
  cudaMalloc(&buckets, 1024 * sizeof(unsigned));
  uint64_t* seeds;
  cudaMalloc(&seeds, 4096 * sizeof(uint64_t));
  cudaMemset(buckets, 0, 1024 * sizeof(unsigned));
  countBuckets<<<16, 256>>>(buckets, 1024, seeds);
  return cudaDeviceSynchronize() != cudaSuccess;
}
