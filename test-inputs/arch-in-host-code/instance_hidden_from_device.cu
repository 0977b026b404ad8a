// Only the host pass sees the launch, so the device never gets the instance.
// message: from instantiating it
#include <cstdio>

template <typename T>
__global__ void clear(T* x) { x[threadIdx.x] = 0; }
#if BUG
#else
template __global__ void clear<float>(float*);
#endif  // BUG

int run(float* x) {
#ifndef __CUDA_ARCH__
  clear<<<1, 32>>>(x);  // expect: cuda-arch-in-host-code
  return std::puts("cleared");
#else
  (void)x;
  return 0;
#endif
}
