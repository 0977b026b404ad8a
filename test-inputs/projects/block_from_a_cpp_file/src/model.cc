#include "sum.h"

#if BUG
constexpr int threads = 256;
#else
constexpr int threads = 128;
#endif  // BUG

void total(const float* in, float* out, int n) { sum((n + threads - 1) / threads, threads, in, out, n); }
