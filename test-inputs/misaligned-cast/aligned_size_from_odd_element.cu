// The size promises an alignment that the source lacks.
// message: needs 16-byte alignment
#include <cooperative_groups.h>
#include <cuda/barrier>
namespace cg = cooperative_groups;

__global__ void k(int *data) {
  __shared__ alignas(16) int s[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, 64);
  __syncthreads();
#if BUG
  cuda::memcpy_async(cg::this_thread_block(), s, data + 1, cuda::aligned_size_t<16>(256), bar);  // expect: cuda-misaligned-cast
#else
  cuda::memcpy_async(cg::this_thread_block(), s, data + 4, cuda::aligned_size_t<16>(256), bar);
#endif  // BUG
  bar.arrive_and_wait();
  data[1024 + threadIdx.x] = s[threadIdx.x];
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
