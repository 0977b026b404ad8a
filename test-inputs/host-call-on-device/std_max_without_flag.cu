// std::max is a constexpr host function, which needs --expt-relaxed-constexpr.
// message: without --expt-relaxed-constexpr
#include <algorithm>
#include <cmath>
#include <utility>

__global__ void clamp(float* x, int n) {
  float value = std::move(x[threadIdx.x]) + std::sqrt(n) + std::abs(x[threadIdx.x]);
#if BUG
  x[threadIdx.x] = std::max(value, 0.f);  // expect: cuda-host-call-on-device
#else
  x[threadIdx.x] = max(value, 0.f);
#endif  // BUG
}
