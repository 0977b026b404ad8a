// The block-wide count is the right operand of &&, so the threads past n skip it and carry on.
__global__ void flagSparse(const int* x, int n, int* flags) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
  const bool sparse = i < n && __syncthreads_count(x[i] != 0) < 8;  // expect: cuda-barrier-divergence
#else
  const bool sparse = __syncthreads_count(i < n && x[i] != 0) < 8;
#endif  // BUG
  flags[i] = sparse;
}

int main() {
  int* x;
  cudaMalloc(&x, 300 * sizeof(int));
  int* flags;
  cudaMalloc(&flags, 512 * sizeof(int));
  cudaMemset(x, 0, 300 * sizeof(int));
  flagSparse<<<2, 256>>>(x, 300, flags);
  return cudaDeviceSynchronize() != cudaSuccess;
}
