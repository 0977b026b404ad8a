// Thread 0 fences before the barrier, so its fence covers no other thread's store.
// message: it needs a __threadfence()

__global__ void total(int *parts, unsigned *ticket) {
  __shared__ bool last;
  parts[blockIdx.x * 64 + threadIdx.x] = threadIdx.x;  // expect: cuda-data-race
#if BUG
  if (threadIdx.x == 0) __threadfence();
  __syncthreads();
#else
  __syncthreads();
  if (threadIdx.x == 0) __threadfence();
#endif  // BUG
  if (threadIdx.x == 0) {
    last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  int sum = 0;
  for (int b = 0; b < gridDim.x; ++b) sum += parts[b * 64 + threadIdx.x];  // expect: cuda-data-race
  parts[1024 + threadIdx.x] = sum;
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  total<<<4, 64>>>(data, (unsigned *)more);
  cudaFree(data);
  cudaFree(more);
}
