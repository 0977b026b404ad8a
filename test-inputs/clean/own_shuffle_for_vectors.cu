// The project's own maskless __shfl_down is not the one that was withdrawn, and std::isinf has device code.
#include <cmath>

__device__ float2 __shfl_down(float2 v, unsigned delta) {
  return {__shfl_down_sync(0xffffffff, v.x, delta), __shfl_down_sync(0xffffffff, v.y, delta)};
}

__global__ void shift(float2* x) {
  const float2 next = __shfl_down(x[threadIdx.x], 1);
  x[threadIdx.x].x = std::isinf(next.x) ? 0 : next.x;
}
