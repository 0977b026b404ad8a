// The store that wakes the waiter releases nothing.
// message: this signal does not order them
#include <cuda/atomic>

__global__ void k(int *data, int *ready) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 0) {
    data[0] = 42;  // expect: cuda-data-race
#if BUG
    flag.store(1, cuda::memory_order_relaxed);
#else
    flag.store(1, cuda::memory_order_release);
#endif  // BUG
    flag.notify_all();
  } else {
    flag.wait(0, cuda::memory_order_acquire);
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
