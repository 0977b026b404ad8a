// The producer arrives with `.relaxed`, so the consumer may not see its store.
// message: the barrier between them is relaxed
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void relay(int *data) {
  __shared__ int slot[32];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 32);
  __syncthreads();
  if (threadIdx.x < 32) {
    slot[threadIdx.x] = data[threadIdx.x];
#if BUG
    ptx::mbarrier_arrive(ptx::sem_relaxed, ptx::scope_cta, ptx::space_shared, &full);
#else
    ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full);
#endif  // BUG
  } else {
    while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
    data[threadIdx.x] = slot[63 - threadIdx.x];  // expect: cuda-data-race
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  relay<<<1, 64>>>(data);
  cudaFree(data);
}
