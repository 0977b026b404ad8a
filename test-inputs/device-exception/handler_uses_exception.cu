// A kernel catches std::exception, and its handler calls the host's what().
// message: 'try' in kernel 'step'
#include <cstdio>
#include <exception>

__global__ void step(int* x) {
#if BUG
  try {  // expect: cuda-device-exception
    x[threadIdx.x] += 1;
  } catch (const std::exception& error) {
    printf("%s\n", error.what());
  }
#else
  x[threadIdx.x] += 1;
#endif  // BUG
}
