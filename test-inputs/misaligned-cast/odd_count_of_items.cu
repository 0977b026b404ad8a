// The doubles follow one float for each thread, and the user's data sets how many those are.
// message: 'n' is 33
#include <cstdlib>

__global__ void widen(const float* in, double* out, int n) {
  extern __shared__ double pool[];
#if BUG
  double* wide = reinterpret_cast<double*>(reinterpret_cast<float*>(pool) + blockDim.x);
#else
  double* wide = pool + (blockDim.x + 1) / 2;
#endif  // BUG
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = wide[threadIdx.x] = in[i];  // expect: cuda-misaligned-cast
}

void run(const float* in, double* out, const char* text) {
  const int n = atoi(text), threads = min(n, 256);
  widen<<<1, threads, threads * 12 + 4>>>(in, out, n);
}
