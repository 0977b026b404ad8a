// A bulk copy moves 40 bytes.
// message: copies 40 bytes in bulk, which is no multiple of 16
#include <cuda/ptx>
namespace ptx = cuda::ptx;

__global__ void store_row(int *data, int count) {
  __shared__ alignas(16) int row[32];
  row[threadIdx.x] = threadIdx.x;
  ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, data, row, count * sizeof(int));  // expect: cuda-misaligned-cast
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}
#if BUG
constexpr int count = 10;
#else
constexpr int count = 12;
#endif  // BUG

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  store_row<<<1, 32>>>(data, count);
  cudaFree(data);
}
