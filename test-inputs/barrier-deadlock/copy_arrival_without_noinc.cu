// Without `.noinc`, the copies' arrival does not count.
// message: 32 of its 32 arrivals never come
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }

__global__ void fetch(int *data) {
  __shared__ int stage[32];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 32);
  __syncthreads();
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared(&stage[threadIdx.x])), "l"(data + threadIdx.x));
#if BUG
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(shared(&full)));
#else
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared(&full)));
#endif  // BUG
  while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}  // expect: cuda-barrier-deadlock
  data[32 + threadIdx.x] = stage[31 - threadIdx.x];
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  fetch<<<1, 32>>>(data);
  cudaFree(data);
}
