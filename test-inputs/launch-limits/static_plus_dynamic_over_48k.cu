// 32 KiB of static and 32 KiB of dynamic shared memory each fit in 48 KiB, but not together.
__global__ void blend(float* x) {
  __shared__ float front[8192];
  extern __shared__ float back[];
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) {
    front[i] = x[i];
    back[i] = 2 * x[i];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) x[i] = front[8191 - i] + back[i ^ 1];
}

int main() {
  const int bytes = 8192 * sizeof(float);
  float* x;
  cudaMalloc(&x, 8192 * sizeof(float));
  cudaMemset(x, 0, bytes);
#if BUG
#else
  cudaFuncSetAttribute(blend, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#endif  // BUG
  blend<<<1, 256, bytes>>>(x);  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
