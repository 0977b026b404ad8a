// Atomics of the cluster's scope meet in one counter from two clusters.
// message: an atomic that is one only within its cluster

__global__ void __cluster_dims__(2, 1, 1) count(int *totals) {
#if BUG
  int *own = totals;
#else
  int *own = totals + blockIdx.x / 2;
#endif  // BUG
  asm volatile("red.relaxed.cluster.global.add.s32 [%0], 1;" ::"l"(own) : "memory");  // expect: cuda-atomic-scope
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  count<<<4, 32>>>(data);
  cudaFree(data);
}
