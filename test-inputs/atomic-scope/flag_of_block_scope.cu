// A flag of the block's scope is meant for another block.
// message: an atomic that is one only within its block
#include <cuda/atomic>

__global__ void k(int *data, int *ready) {
#if BUG
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(*ready);
#else
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
#endif  // BUG
  if (blockIdx.x == 0) {
    data[0] = 42;
    flag.store(1, cuda::memory_order_release);  // expect: cuda-atomic-scope
  } else {
    while (flag.load(cuda::memory_order_acquire) == 0) {}  // expect: cuda-atomic-scope
    data[1] = data[0];  // expect: cuda-data-race
  }
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  k<<<2, 1>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
