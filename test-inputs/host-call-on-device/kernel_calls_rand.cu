// A kernel calls the C library's rand.
// message: kernel 'noise' calls host function 'rand'
#include <cstdlib>

__global__ void noise(int* x) {
#if BUG
  x[threadIdx.x] = rand();  // expect: cuda-host-call-on-device
#else
  x[threadIdx.x] = abs(x[threadIdx.x]) % 7;
#endif  // BUG
}
