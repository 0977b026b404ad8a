// The cluster's barrier does not end a `st.async`.
// message: may still be writing it
#include <cooperative_groups.h>
#include <cuda/ptx>
#include <cstdint>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__global__ void __cluster_dims__(2, 1, 1) exchange(int *data) {
  __shared__ int inbox[32];
  __shared__ uint64_t full;
  const cg::cluster_group cluster = cg::this_cluster();
  const int peer = cluster.block_rank() ^ 1;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, sizeof(inbox));
  }
  cluster.sync();
  ptx::st_async(cluster.map_shared_rank(&inbox[threadIdx.x], peer), int(threadIdx.x), cluster.map_shared_rank(&full, peer));
#if BUG
  cluster.sync();
  data[blockIdx.x * 32 + threadIdx.x] = inbox[31 - threadIdx.x];  // expect: cuda-async-hazard
#endif  // BUG
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &full, 0)) {}
#if BUG
#else
  data[blockIdx.x * 32 + threadIdx.x] = inbox[31 - threadIdx.x];
#endif  // BUG
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  exchange<<<2, 32>>>(data);
  cudaFree(data);
}
