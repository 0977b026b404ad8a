// Nothing holds the producer back, so a consumer may look only after the next phase has ended.
// message: phase 1 can end before it looks
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void stream(int *data) {
  __shared__ int slot[2][32];
  __shared__ uint64_t full[2];
  if (threadIdx.x < 2) ptx::mbarrier_init(&full[threadIdx.x], 33);
  __syncthreads();
  for (int k = 0; k < 2; ++k) {
#if BUG
    uint64_t *bar = &full[0];
    const int parity = k;
#else
    uint64_t *bar = &full[k];
    const int parity = 0;
#endif  // BUG
    if (threadIdx.x < 32) slot[k][threadIdx.x] = k;
    if (threadIdx.x <= 32) ptx::mbarrier_arrive(bar);
    while (!ptx::mbarrier_try_wait_parity(bar, parity)) {}  // expect: cuda-barrier-deadlock
    if (threadIdx.x >= 64) data[k * 32 + threadIdx.x] = slot[k][threadIdx.x - 64];
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  stream<<<1, 96>>>(data);
  cudaFree(data);
}
