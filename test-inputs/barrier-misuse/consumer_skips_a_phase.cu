// Two warps take turns at one barrier, so the second may pass before the first phase has ended.
// message: but may pass before phase 0 has ended
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void turns(int *data) {
  __shared__ uint64_t full;
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 1);
  __syncthreads();
  if (threadIdx.x < 32) {
    for (int k = 0; k < 2; ++k) {
      if (threadIdx.x == 0) ptx::mbarrier_arrive(&full);
      while (!ptx::mbarrier_try_wait_parity(&full, k)) {}
#if BUG
#else
      if (k == 0) asm volatile("bar.arrive 1, 64;" ::: "memory");
#endif  // BUG
    }
  }
  if (threadIdx.x >= 32) {
#if BUG
#else
    asm volatile("bar.sync 1, 64;" ::: "memory");
#endif  // BUG
    while (!ptx::mbarrier_try_wait_parity(&full, 1)) {}  // expect: cuda-barrier-misuse
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  turns<<<1, 64>>>(data);
  cudaFree(data);
}
