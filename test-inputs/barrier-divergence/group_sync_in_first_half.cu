// The block group is synchronised under a condition that holds for all threads only if the block has at most 64.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void swapEnds(cg::thread_block block, int* s, int* x) {
  const unsigned t = block.thread_rank();
  s[t] = x[t];
  block.sync();  // expect: cuda-barrier-divergence
  x[t] = s[63 - t];
}

__global__ void finish(int* x) {
  __shared__ int s[64];
  cg::thread_block block = cg::this_thread_block();
  if (block.thread_rank() < 64) swapEnds(block, s, x);  // expect: cuda-barrier-divergence
  x[block.thread_rank()] += 1;
}

int main() {
  int* x;
  cudaMalloc(&x, 128 * sizeof(int));
  cudaMemset(x, 0, 128 * sizeof(int));
#if BUG
  finish<<<1, 128>>>(x);  // expect: cuda-barrier-divergence
#else
  finish<<<1, 64>>>(x);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
