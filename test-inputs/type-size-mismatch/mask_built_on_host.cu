// The host builds a kernel's 64-bit mask by shifting 1UL; the other shifts are portable.
// message: shifted by 40
#include <cstdint>

__global__ void keep(uint64_t* x, uint64_t mask, size_t n, unsigned long flags) {
  const auto mixed = x[threadIdx.x] * n;
  x[threadIdx.x] = ((mixed >> 32) & mask) | (flags >> (8 * sizeof(long) - 1)) | (UINT64_C(1) << 63);
}

void run(uint64_t* x) {
#if BUG
  const uint64_t mask = (1UL << 40) - 1;  // expect: cuda-type-size-mismatch
#else
  const uint64_t mask = (1ULL << 40) - 1;
#endif  // BUG
  keep<<<1, 32>>>(x, mask, 3, ~0UL);
}
