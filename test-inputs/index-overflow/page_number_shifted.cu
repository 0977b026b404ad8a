// A 32-bit page number is shifted into a byte address and wraps from page 4,096 on.
#include <cstdint>

__device__ uint64_t pageAddress(uint32_t page) {
#if BUG
  return page << 20;  // expect: cuda-index-overflow
#else
  return uint64_t{page} << 20;
#endif  // BUG
}

__global__ void buildTable(const char* base, const char** table) {
  const uint32_t page = blockIdx.x * blockDim.x + threadIdx.x;
  table[page] = base + pageAddress(page);  // expect: cuda-index-overflow
}

void build(const char* base, const char** table) { buildTable<<<32, 256>>>(base, table); }
