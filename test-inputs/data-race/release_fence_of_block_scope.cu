// The fence before the flag has only the block's scope.
// message: a release whose scope holds both threads
#include <cuda/atomic>

__global__ void k(int *data, int *ready) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 1) {
    data[0] = 42;  // expect: cuda-data-race
#if BUG
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_block);
#else
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
#endif  // BUG
    flag.store(1, cuda::memory_order_relaxed);
  } else {
    while (flag.load(cuda::memory_order_relaxed) == 0) {}
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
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
