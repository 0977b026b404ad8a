// A window of radius R has 2R + 1 taps, but the local array holds 2R.
template <int R>
__global__ void windowMax(const float* x, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < R || i >= n - R) return;
#if BUG
  float window[2 * R];  // expect: cuda-out-of-bounds
#else
  float window[2 * R + 1];
#endif  // BUG
  for (int k = -R; k <= R; ++k) window[k + R] = x[i + k];  // expect: cuda-out-of-bounds
  float best = window[0];
  for (float v : window) best = fmaxf(best, v);
  out[i] = best;
}

template __global__ void windowMax<3>(const float*, float*, int);
