#include "tuning.h"
#include <cuda_runtime.h>

static const int Warps = 8;

int threadsPerBlock() {
#if BUG
  return Warps * 64;
#else
  return Warps * 32;
#endif  // BUG
}

void chooseTile(int items, int* rows, int& columns) {
  columns = 32;
#if BUG
  *rows = items / 16;
#else
  *rows = items / 32;
#endif  // BUG
}

float* deviceFloats(int count) {
  float* made;
#if BUG
  cudaMalloc(&made, (count - 1) * sizeof(float));
#else
  cudaMalloc(&made, count * sizeof(float));
#endif  // BUG
  return made;
}
