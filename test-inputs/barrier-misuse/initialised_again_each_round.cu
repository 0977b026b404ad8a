// The barrier is set up for the next round while another warp may still wait at it.
// message: when it is initialised again
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }

__global__ void k(int *data) {
  __shared__ uint64_t bar;
  for (int k = 0; k < 3; ++k) {
    if (threadIdx.x == 0) ptx::mbarrier_init(&bar, 64);  // expect: cuda-barrier-misuse
    __syncthreads();
    ptx::mbarrier_arrive(&bar);
    while (!ptx::mbarrier_try_wait_parity(&bar, 0)) {}  // expect: cuda-barrier-misuse
#if BUG
#else
    __syncthreads();
    if (threadIdx.x == 0) asm volatile("mbarrier.inval.shared.b64 [%0];" :: "r"(shared(&bar)));
#endif  // BUG
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
