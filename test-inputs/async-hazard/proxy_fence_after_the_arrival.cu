// The writer fences only after it has handed the tile on.
// message: with no proxy fence between
#include <cuda/ptx>
namespace ptx = cuda::ptx;

__global__ void k(int *data) {
  __shared__ alignas(16) int a[32];
  if (threadIdx.x < 32) {
    a[threadIdx.x] = 1;  // expect: cuda-async-hazard
#if BUG
#else
    ptx::fence_proxy_async();
#endif  // BUG
    asm volatile("bar.arrive 1, 64;" ::: "memory");
#if BUG
    ptx::fence_proxy_async();
#endif  // BUG
  }
  if (threadIdx.x >= 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    if (threadIdx.x == 32) {
      ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, data, a, 128);  // expect: cuda-async-hazard
      ptx::cp_async_bulk_commit_group();
      ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
