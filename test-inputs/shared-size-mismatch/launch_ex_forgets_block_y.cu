// The launch configuration sizes dynamic shared memory from blockDim.x alone, for a 16 x 16 block.
__global__ void transposeTile(float* m) {
  extern __shared__ float tile[];
  const int at = threadIdx.y * blockDim.x + threadIdx.x;
  tile[at] = m[at];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  m[at] = tile[threadIdx.x * blockDim.x + threadIdx.y];  // expect: cuda-shared-size-mismatch
}

int main() {
  float* m;
  cudaMalloc(&m, 256 * sizeof(float));
  cudaMemset(m, 0, 256 * sizeof(float));
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(16, 16);
#if BUG
  config.dynamicSmemBytes = config.blockDim.x * sizeof(float);  // expect: cuda-shared-size-mismatch
#else
  config.dynamicSmemBytes = config.blockDim.x * config.blockDim.y * sizeof(float);
#endif  // BUG
  cudaLaunchKernelEx(&config, transposeTile, m);  // expect: cuda-shared-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
