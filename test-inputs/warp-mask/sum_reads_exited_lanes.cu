// The lanes past n have returned, and the sum adds in what is shuffled from them.
__global__ void total(const float* x, int n, float* result) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
  if (i >= n) return;  // expect: cuda-warp-mask
  float v = x[i];
#else
  float v = i < n ? x[i] : 0.f;
#endif  // BUG
  for (int d = 16; d > 0; d >>= 1) v += __shfl_down_sync(~0u, v, d);  // expect: cuda-warp-mask
  if ((threadIdx.x & 31) == 0) atomicAdd(result, v);
}

int main() {
  const int n = 1001;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  float* result;
  cudaMalloc(&result, sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  cudaMemset(result, 0, sizeof(float));
  total<<<(n + 127) / 128, 128>>>(x, n, result);
  return cudaDeviceSynchronize() != cudaSuccess;
}
