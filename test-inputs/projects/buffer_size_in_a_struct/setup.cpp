#include <cuda_runtime.h>

#include "job.h"

void run(int side) {
  Job job = {nullptr, side, 8};
#if BUG
  cudaMalloc(&job.cells, side * 7 * sizeof(int));
#else
  cudaMalloc(&job.cells, side * 8 * sizeof(int));
#endif  // BUG
  clear(job);
  cudaFree(job.cells);
}
