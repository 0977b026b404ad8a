// The phase expects the bytes of one copy, and may end before the other lands.
// message: while the bulk load of thread 0 may still be writing it
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void add(int *data) {
  __shared__ alignas(16) int a[64], b[64];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 1);
#if BUG
    const int bytes = sizeof(a);
#else
    const int bytes = sizeof(a) + sizeof(b);
#endif  // BUG
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, bytes);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, a, data, sizeof(a), &full);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, b, data + 64, sizeof(b), &full);
  }
  __syncthreads();
  while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
  data[128 + threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];  // expect: cuda-async-hazard
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  add<<<1, 64>>>(data);
  cudaFree(data);
}
