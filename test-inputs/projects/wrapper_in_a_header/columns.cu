#include "columns.h"

// With this, the host and the device see the file differently.
#ifdef __CUDA_ARCH__
using Sum = float;
#else
using Sum = double;
#endif

// Right for one row of threads, which is how it is launched.
__global__ void sumColumns(const float* in, int rows, float* sums) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  Sum sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y) sum += in[row * 256 + column];
  sums[column] += sum;  // expect: cuda-data-race
}

void launchColumnSums(dim3 grid, dim3 block, const float* in, int rows, float* sums) {
  sumColumns<<<grid, block>>>(in, rows, sums);
}
