// The lock is given back before the store that it should guard.
// message: it is given before the write

__global__ void k(int *balance, int *lock) {
  if (threadIdx.x != 0) return;
  while (atomicExch(lock, 1) != 0) {}
  __threadfence();
  int v = *balance;  // expect: cuda-data-race
#if BUG
#else
  *balance = v + 1;
#endif  // BUG
  __threadfence();
  atomicExch(lock, 0);
#if BUG
  *balance = v + 1;  // expect: cuda-data-race
#endif  // BUG
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  k<<<8, 32>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
