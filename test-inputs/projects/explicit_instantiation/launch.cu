#include "kernels.cuh"

void reverseBoth(float* data) {
  reverse<float, 512><<<1, 512>>>(data);
#if BUG
  reverse<float, 64><<<1, 512>>>(data);
#else
  reverse<float, 64><<<1, 64>>>(data);
#endif  // BUG
}
