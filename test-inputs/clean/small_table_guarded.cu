// The shared table is smaller than the block, but its loads are guarded and its reads are masked.
__global__ void substitute(const int* table, int* x) {
  __shared__ int cached[16];
  if (threadIdx.x < 16) cached[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = cached[x[i] & 15];
}

int main() {
  int* table;
  cudaMalloc(&table, 16 * sizeof(int));
  int* x;
  cudaMalloc(&x, 1024 * sizeof(int));
  cudaMemset(table, 0, 16 * sizeof(int));
  cudaMemset(x, 0xff, 1024 * sizeof(int));
  substitute<<<2, 512>>>(table, x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
