// The reader spins with relaxed loads, and has no fence after them.
// message: this wait does not order them: it needs a __threadfence() after it
#include <cuda/atomic>

__global__ void pass_on(int *data, int *ready) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 0) {
    data[0] = 42;
    flag.store(1, cuda::memory_order_release);
  } else {
#if BUG
    while (flag.load(cuda::memory_order_relaxed) == 0) {}
#else
    while (flag.load(cuda::memory_order_acquire) == 0) {}
#endif  // BUG
    data[1] = data[0];  // expect: cuda-data-race
  }
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  pass_on<<<2, 1>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
