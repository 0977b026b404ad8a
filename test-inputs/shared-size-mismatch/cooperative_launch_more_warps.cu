// A cooperative launch of 16 warps runs a kernel that keeps one slot for each of 8.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void countPositive(const int* x, int* total) {
  __shared__ int perWarp[8];  // expect: cuda-shared-size-mismatch
  cg::grid_group grid = cg::this_grid();
  if (grid.thread_rank() == 0) *total = 0;
  const int votes = __popc(__ballot_sync(~0u, x[grid.thread_rank()] > 0));
  if (threadIdx.x % 32 == 0) perWarp[threadIdx.x / 32] = votes;  // expect: cuda-shared-size-mismatch
  grid.sync();
  if (threadIdx.x < blockDim.x / 32) atomicAdd(total, perWarp[threadIdx.x]);  // expect: cuda-shared-size-mismatch
}

int main() {
#if BUG
  const dim3 block(512);  // expect: cuda-shared-size-mismatch
#else
  const dim3 block(256);
#endif  // BUG
  int* x;
  cudaMalloc(&x, 4 * block.x * sizeof(int));
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(x, 0, 4 * block.x * sizeof(int));
  void* args[] = {&x, &total};
  cudaLaunchCooperativeKernel((void*)countPositive, dim3(4), block, args);  // expect: cuda-shared-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
