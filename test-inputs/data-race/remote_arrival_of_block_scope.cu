// An arrival has the block's scope unless it says otherwise, so it does not publish a store to a peer.
// message: its scope leaves out one of them
#include <cooperative_groups.h>
#include <cuda/ptx>
#include <cstdint>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }

__global__ void __cluster_dims__(2, 1, 1) push(int *data) {
  __shared__ int inbox[32];
  __shared__ uint64_t full;
  const cg::cluster_group cluster = cg::this_cluster();
  const int peer = cluster.block_rank() ^ 1;
  if (threadIdx.x == 0) ptx::mbarrier_init(&full, 32);
  cluster.sync();
  cluster.map_shared_rank(inbox, peer)[threadIdx.x] = threadIdx.x;
  uint32_t remote;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(remote) : "r"(shared(&full)), "r"(peer));
#if BUG
  asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(remote) : "memory");
#else
  asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(remote) : "memory");
#endif  // BUG
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &full, 0)) {}
  data[blockIdx.x * 32 + threadIdx.x] = inbox[threadIdx.x];  // expect: cuda-data-race
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  push<<<2, 32>>>(data);
  cudaFree(data);
}
