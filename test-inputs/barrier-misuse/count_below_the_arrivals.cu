// Two warps arrive at a barrier that counts one arrival, so either may end the phase.
// message: may be counted for phase 0 in place of thread
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void gather(int *data) {
  __shared__ uint64_t go, done;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&go, 1);
#if BUG
    ptx::mbarrier_init(&done, 1);
#else
    ptx::mbarrier_init(&done, 2);
#endif  // BUG
  }
  __syncthreads();
  if (threadIdx.x == 0) ptx::mbarrier_arrive(&done);
  if (threadIdx.x == 32) ptx::mbarrier_arrive(&done);  // expect: cuda-barrier-misuse
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  gather<<<1, 64>>>(data);
  cudaFree(data);
}
