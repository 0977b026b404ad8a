// Thread 0 adds up all 128 slots although the launch macro starts only 96 threads to fill them.
#define CAPACITY 128
#define LAUNCH(kernel, blocks, ...) kernel<<<blocks, 96>>>(__VA_ARGS__)

__global__ void blockTotals(const int* x, int* totals) {
  __shared__ int part[CAPACITY];  // expect: cuda-shared-size-mismatch | cuda-uninitialized-shared
  part[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
#if BUG
  for (int k = 0; k < CAPACITY; ++k) sum += part[k];  // expect: cuda-shared-size-mismatch | cuda-uninitialized-shared
#else
  for (int k = 0; k < blockDim.x; ++k) sum += part[k];
#endif  // BUG
  totals[blockIdx.x] = sum;
}

int main() {
  int* x;
  cudaMalloc(&x, 960 * sizeof(int));
  int* totals;
  cudaMalloc(&totals, 10 * sizeof(int));
  cudaMemset(x, 0, 960 * sizeof(int));
  LAUNCH(blockTotals, 10, x, totals);  // expect: cuda-shared-size-mismatch | cuda-uninitialized-shared
  return cudaDeviceSynchronize() != cudaSuccess;
}
