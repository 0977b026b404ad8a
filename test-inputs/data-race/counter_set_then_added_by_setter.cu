// Thread 0 sets the total and adds to it first, but the other warps add without waiting.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void total(const float* x, float* out) {
  __shared__ float sum;
  cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) sum = *out;
#if BUG
#else
  block.sync();
#endif  // BUG
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  if (warp.thread_rank() == 0) atomicAdd(&sum, x[threadIdx.x]);  // expect: cuda-data-race
  block.sync();
  if (threadIdx.x == 0) *out = sum;
}

void addUp(const float* x, float* out) { total<<<1, 128>>>(x, out); }
