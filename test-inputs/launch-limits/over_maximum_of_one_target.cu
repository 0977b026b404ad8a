// 128 KiB of opted-in shared memory fits sm_90 but not sm_86, whose maximum is 99 KiB.
// flags: -std=c++17 -gencode arch=compute_86,code=sm_86 -gencode arch=compute_90,code=sm_90
// latent: the launch fails only on sm_86.
__global__ void flip(int* x, int n) {
  extern __shared__ int s[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = s[n - 1 - i];
}

int main() {
#if BUG
  const int bytes = 128 << 10;  // expect: cuda-launch-limits
#else
  const int bytes = 96 << 10;
#endif  // BUG
  int* x;
  cudaMalloc(&x, bytes);
  cudaMemset(x, 0, bytes);
  cudaFuncSetAttribute(flip, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: cuda-launch-limits
  flip<<<1, 512, bytes>>>(x, bytes / sizeof(int));  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
