// A block barrier is trusted to order writes and reads of different blocks.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void squareThenMirror(float* staged, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[i] = float(i) * i;  // expect: cuda-data-race
#if BUG
  cg::this_thread_block().sync();
#else
  cg::this_grid().sync();
#endif  // BUG
  out[i] = staged[n - 1 - i];  // expect: cuda-data-race
}

int main() {
  int n = 1024;
  float* staged;
  cudaMalloc(&staged, n * sizeof(float));
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  void* args[] = {&staged, &out, &n};
  cudaLaunchCooperativeKernel((void*)squareThenMirror, dim3(n / 128), dim3(128), args);
  return cudaDeviceSynchronize() != cudaSuccess;
}
