// A relaxed arrival at the cluster's barrier publishes no store.
// message: the barrier between them is relaxed
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2, 1, 1) swap_halves(int *data) {
  __shared__ int half[64];
  const cg::cluster_group cluster = cg::this_cluster();
  half[threadIdx.x] = data[blockIdx.x * 64 + threadIdx.x];
#if BUG
  asm volatile("barrier.cluster.arrive.relaxed.aligned;");
#else
  asm volatile("barrier.cluster.arrive.release.aligned;");
#endif  // BUG
  asm volatile("barrier.cluster.wait.aligned;");
  const int *theirs = cluster.map_shared_rank(half, cluster.block_rank() ^ 1);
  data[blockIdx.x * 64 + threadIdx.x] = theirs[threadIdx.x];  // expect: cuda-data-race
  cluster.sync();
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  swap_halves<<<4, 64>>>(data);
  cudaFree(data);
}
