// A block waits at the barrier in its peer, where it may only arrive.
// message: waits at 'ready' of another block
#include <cooperative_groups.h>
#include <cuda/ptx>
#include <cstdint>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__global__ void __cluster_dims__(2, 1, 1) greet(int *data) {
  __shared__ uint64_t ready;
  const cg::cluster_group cluster = cg::this_cluster();
  uint64_t *theirs = cluster.map_shared_rank(&ready, cluster.block_rank() ^ 1);
  ptx::mbarrier_init(&ready, 1);
  cluster.sync();
  ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, theirs);
#if BUG
  while (!ptx::mbarrier_try_wait_parity(theirs, 0)) {}  // expect: cuda-barrier-misuse
#else
  while (!ptx::mbarrier_try_wait_parity(&ready, 0)) {}
#endif  // BUG
  cluster.sync();
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  greet<<<2, 1>>>(data);
  cudaFree(data);
}
