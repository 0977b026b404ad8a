// A barrier made of atomics lets thread 0 signal before its block is done.
// message: another thread gives it

__device__ void grid_barrier(unsigned *count, unsigned goal) {
#if BUG
#else
  __syncthreads();
#endif  // BUG
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (*(volatile unsigned *)count < goal) {}
    __threadfence();
  }
  __syncthreads();
}
__global__ void k(int *data, unsigned *count) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  for (int r = 0; r < 3; ++r) {
    int v = data[(i + 64) % 256];  // expect: cuda-data-race
    grid_barrier(count, (2 * r + 1) * gridDim.x);
    data[i] = v + 1;  // expect: cuda-data-race
    grid_barrier(count, (2 * r + 2) * gridDim.x);
  }
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  k<<<4, 64>>>(data, (unsigned *)more);
  cudaFree(data);
  cudaFree(more);
}
