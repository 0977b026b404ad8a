// A reduction for 256 threads must be told that only 128 have a value.
// message: made for 256 threads, but the block has 128
#include <cub/block/block_reduce.cuh>

__global__ void total(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage storage;
#if BUG
  const int sum = Reduce(storage).Sum(in[threadIdx.x]);  // expect: cuda-shared-size-mismatch
#else
  const int sum = Reduce(storage).Sum(in[threadIdx.x], blockDim.x);
#endif  // BUG
  if (threadIdx.x == 0) *out = sum;
}

void run(const int* in, int* out) { total<<<1, 128>>>(in, out); }
