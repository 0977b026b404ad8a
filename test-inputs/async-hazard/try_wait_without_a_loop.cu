// A `try_wait` may give up, and nothing looks at its result.
// message: may still be writing it
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void k(int *data) {
  __shared__ alignas(16) int a[64];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, 256);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, a, data, 256, &full);
  }
  __syncthreads();
#if BUG
  ptx::mbarrier_try_wait_parity(&full, 0);
#else
  if (!ptx::mbarrier_test_wait_parity(&full, 0)) while (!ptx::mbarrier_try_wait_parity(&full, 0)) __nanosleep(20);
#endif  // BUG
  data[128 + threadIdx.x] = a[threadIdx.x];  // expect: cuda-async-hazard
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
