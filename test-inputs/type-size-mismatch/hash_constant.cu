// A 64-bit hash is kept in an unsigned long.
// message: is given the constant 1099511628211
#include <climits>

__global__ void hash(const unsigned char* bytes, unsigned* out) {
#if BUG
  unsigned long state = bytes[threadIdx.x];
#else
  unsigned long long state = bytes[threadIdx.x];
#endif  // BUG
  const long none = LONG_MAX;
  state *= 0x100000001b3;  // expect: cuda-type-size-mismatch
  out[threadIdx.x] = state == none ? 0 : state % 1000;
}
