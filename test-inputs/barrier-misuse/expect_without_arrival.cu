// The thread that expects the bytes does not arrive, so the phase need not wait for it.
// message: but phase 0 may have ended by then
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }

__global__ void k(int *data) {
  __shared__ alignas(16) int a[64];
  __shared__ uint64_t full;
#if BUG
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 32);
#else
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 33);
#endif  // BUG
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 256;" :: "r"(shared(&full)));  // expect: cuda-barrier-misuse
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, a, data, 256, &full);
#if BUG
#else
    ptx::mbarrier_arrive(&full);
#endif  // BUG
  }
  if (threadIdx.x >= 32) {
    ptx::mbarrier_arrive(&full);
    while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
    data[128 + threadIdx.x] = a[threadIdx.x];  // expect: cuda-barrier-misuse
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
