// The shared scale is set by global thread 0, so every other block reads it unset.
__global__ void normalise(float* x, const float* norm) {
  __shared__ float scale;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
  if (i == 0) scale = 1.f / *norm;  // expect: cuda-uninitialized-shared
#else
  if (threadIdx.x == 0) scale = 1.f / *norm;
#endif  // BUG
  __syncthreads();
  x[i] *= scale;  // expect: cuda-uninitialized-shared
}

int main() {
  float* x;
  cudaMalloc(&x, 1024 * sizeof(float));
  float* norm;
  cudaMalloc(&norm, sizeof(float));
  cudaMemset(x, 0, 1024 * sizeof(float));
  cudaMemset(norm, 0x40, sizeof(float));
  normalise<<<4, 256>>>(x, norm);
  return cudaDeviceSynchronize() != cudaSuccess;
}
