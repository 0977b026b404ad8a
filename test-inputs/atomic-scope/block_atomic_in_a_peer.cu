// Two blocks of a cluster count into one's shared memory with atomics of the block's scope.
// message: an atomic that is one only within its block
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2, 1, 1) count(int *data) {
  __shared__ int total;
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) total = 0;
  cluster.sync();
#if BUG
  atomicAdd_block(cluster.map_shared_rank(&total, 0), 1);  // expect: cuda-atomic-scope
#else
  atomicAdd(cluster.map_shared_rank(&total, 0), 1);
#endif  // BUG
  cluster.sync();
  if (threadIdx.x == 0) data[blockIdx.x] = total;
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  count<<<2, 32>>>(data);
  cudaFree(data);
}
