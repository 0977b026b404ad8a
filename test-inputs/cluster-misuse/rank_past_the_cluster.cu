// The last block of the cluster reads from a neighbour that it does not have.
// message: but the cluster has only 4
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(4, 1, 1) rotate(int *data) {
  __shared__ int own;
  const cg::cluster_group cluster = cg::this_cluster();
  own = data[blockIdx.x];
  cluster.sync();
#if BUG
  const int next = cluster.block_rank() + 1;
#else
  const int next = (cluster.block_rank() + 1) % cluster.num_blocks();
#endif  // BUG
  data[blockIdx.x] = *cluster.map_shared_rank(&own, next);  // expect: cuda-cluster-misuse
  cluster.sync();
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  rotate<<<8, 1>>>(data);
  cudaFree(data);
}
