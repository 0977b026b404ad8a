// The launch bound counts one warp per row, but cudaLaunchKernelEx starts two.
template <int Rows>
__global__ void __launch_bounds__(Rows * 32) zeroRows(float* m, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x) m[threadIdx.y * width + c] = 0.f;
}

template <int Rows>
void zero(float* m, int width) {
  cudaLaunchConfig_t config{};
  config.gridDim = 1;
#if BUG
  config.blockDim = dim3(64, Rows);  // expect: cuda-launch-limits
#else
  config.blockDim = dim3(32, Rows);
#endif  // BUG
  cudaLaunchKernelEx(&config, zeroRows<Rows>, m, width);  // expect: cuda-launch-limits
}

int main() {
  float* m;
  cudaMalloc(&m, 4 * 100 * sizeof(float));
  zero<4>(m, 100);  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
