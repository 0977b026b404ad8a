// A long buffer is passed for an int64_t one; a typedef that is chosen by platform is safe.
// message: is passed to 'bump' as a pointer to 64-bit data
#include <cstdint>

#if BUG
typedef long Id;
#else
 #ifdef _WIN32
typedef long long Id;
 #else
typedef long Id;
 #endif
#endif  // BUG

__global__ void bump(int64_t* ids) { ids[threadIdx.x] += 1; }
void run(Id* ids) { bump<<<1, 32>>>(ids); }  // expect: cuda-type-size-mismatch
