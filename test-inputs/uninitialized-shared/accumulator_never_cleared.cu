// Each thread adds into its own shared slot without clearing it first.
__global__ void columnSums(const float* m, int rows, float* out) {
  extern __shared__ float acc[];
#if BUG
#else
  acc[threadIdx.x] = 0.f;
#endif  // BUG
  for (int r = 0; r < rows; ++r) acc[threadIdx.x] += m[r * blockDim.x + threadIdx.x];  // expect: cuda-uninitialized-shared
  out[threadIdx.x] = acc[threadIdx.x];  // expect: cuda-uninitialized-shared
}

void sumColumns(const float* m, int rows, float* out) {
  columnSums<<<1, 64, 64 * sizeof(float)>>>(m, rows, out);
}
