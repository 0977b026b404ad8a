// The bound is const, but its value comes from an argument; the array has an initialiser too.
// message: 'width'
template <int Radius>
__device__ float edge(int radius) {
#if BUG
  const int width = 2 * radius + 1;
#else
  const int width = 2 * Radius + 1;
#endif  // BUG
  float window[width] = {0};  // expect: cuda-device-vla
  window[width - 1] = radius;
  return window[width - 1];
}

__global__ void edges(float* x, int radius) { x[threadIdx.x] = edge<2>(radius); }
