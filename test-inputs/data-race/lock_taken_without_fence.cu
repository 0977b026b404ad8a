// The lock is given back with a fence, but taken without one.
// message: this wait does not order them

__global__ void deposit(int *balance, int *lock) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {}
#if BUG
#else
  __threadfence();
#endif  // BUG
  *balance += blockIdx.x;  // expect: cuda-data-race
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  deposit<<<8, 32>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
