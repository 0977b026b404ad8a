// Thread 0 fences before the barrier, which covers no store of the other warp.
// message: with no proxy fence between
#include <cuda/ptx>
namespace ptx = cuda::ptx;

__global__ void store_tile(int *data) {
  __shared__ alignas(16) int tile[64];
  tile[threadIdx.x] = threadIdx.x;
#if BUG
  if (threadIdx.x == 0) ptx::fence_proxy_async();
  __syncthreads();
#else
  __syncthreads();
  if (threadIdx.x == 0) ptx::fence_proxy_async();
#endif  // BUG
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, data, tile, sizeof(tile));  // expect: cuda-async-hazard
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  store_tile<<<1, 64>>>(data);
  cudaFree(data);
}
