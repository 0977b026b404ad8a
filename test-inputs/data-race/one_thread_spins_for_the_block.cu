// Thread 0 waits for the block before, but the others do not wait for thread 0.
// message: another thread makes it

__global__ void chain(int *data, int *done) {
  if (blockIdx.x > 0 && threadIdx.x == 0) {
    while (atomicAdd(&done[blockIdx.x - 1], 0) == 0) {}
    __threadfence();
  }
#if BUG
#else
  __syncthreads();
#endif  // BUG
  const int before = blockIdx.x > 0 ? data[(blockIdx.x - 1) * 64 + threadIdx.x] : 0;  // expect: cuda-data-race
  data[blockIdx.x * 64 + threadIdx.x] = before + 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(&done[blockIdx.x], 1);
  }
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  chain<<<4, 64>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
