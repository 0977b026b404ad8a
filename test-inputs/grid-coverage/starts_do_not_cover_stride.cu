// The loop strides by 256 but only 128 threads start it, so every other run of 128 is skipped.
constexpr int kStride = 256;

__global__ void zeroRows(float* m, int width) {
  for (int c = threadIdx.x; c < width; c += kStride) m[blockIdx.x * width + c] = 0.f;  // expect: cuda-grid-coverage
}

int main() {
  const int rows = 12, width = 1000;
  float* m;
  cudaMalloc(&m, rows * width * sizeof(float));
#if BUG
  zeroRows<<<rows, 128>>>(m, width);  // expect: cuda-grid-coverage
#else
  zeroRows<<<rows, kStride>>>(m, width);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
