#include <cuda_runtime.h>

extern "C" void sumFloats(dim3 grid, dim3 block, const float* in, float* out, int n);
inline void sum(dim3 grid, dim3 block, const float* in, float* out, int n) { sumFloats(grid, block, in, out, n); }
