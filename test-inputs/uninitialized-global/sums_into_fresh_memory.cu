// message: 'addTo' accumulates into 'sums', which nothing has written
__global__ void addTo(float* sums, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += in[i];
}
__global__ void clear(float* sums, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] = 0;
}

void run(const float* in, float* out, int n) {
  float* sums;
  cudaMalloc(&sums, n * sizeof(float));
#if BUG
#else
  clear<<<(n + 63) / 64, 64>>>(sums, n);
#endif  // BUG
  addTo<<<(n + 63) / 64, 64>>>(sums, in, n);  // expect: cuda-uninitialized-global
  cudaMemcpy(out, sums, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(sums);
}
