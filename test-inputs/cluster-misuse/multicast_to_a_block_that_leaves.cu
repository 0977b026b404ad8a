// A block that gets a multicast exits without waiting for it.
// message: which may have exited by then
// flags: -std=c++17 -arch=sm_90a
#include <cooperative_groups.h>
#include <cuda/ptx>
#include <cstdint>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__global__ void __cluster_dims__(2, 1, 1) share(int *data) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, sizeof(tile));
  }
  cluster.sync();
  if (cluster.thread_rank() == 0)
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, data, sizeof(tile), &full, uint16_t(3));  // expect: cuda-cluster-misuse
#if BUG
  if (cluster.block_rank() == 1) return;
#endif  // BUG
  while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
  data[64 + cluster.thread_rank()] = tile[threadIdx.x];
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  share<<<2, 32>>>(data);
  cudaFree(data);
}
