// A kernel that never looks at its block's index is not taken to have several.
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void __launch_bounds__(32) clear_tile(half* out) {
  __shared__ half tile[16 * 16];
  fragment<accumulator, 16, 16, 16, half> sums;
  fill_fragment(sums, 0.0f);
  store_matrix_sync(tile, sums, 16, mem_row_major);
  __syncthreads();
#if BUG
  out[threadIdx.x + blockIdx.x] = tile[threadIdx.x];  // expect: cuda-data-race
#else
  out[threadIdx.x] = tile[threadIdx.x];
#endif  // BUG
}
