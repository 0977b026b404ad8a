// The block has only 128 threads, but all of them lie along z, whose limit is 64.
__global__ void fillDepth(float* column, int depth) {
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (z < depth) column[z] = 0.5f * z;
}

int main() {
  const int depth = 256;
  float* column;
  cudaMalloc(&column, depth * sizeof(float));
  dim3 block;
#if BUG
  block.z = 128;  // expect: cuda-launch-limits
#else
  block.z = 64;
#endif  // BUG
  fillDepth<<<dim3(1, 1, depth / block.z), block>>>(column, depth);  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
