// Pinned memory goes to cudaFree, and device memory to the C library's free.
// fix: required
#include <cstdlib>

void stage(int n) {
  float *pinned, *device;
  cudaMallocHost(&pinned, n * sizeof(float));
  cudaMalloc(&device, n * sizeof(float));
#if BUG
  cudaFree(pinned);  // expect: cuda-allocation-lifetime
  std::free(device);  // expect: cuda-allocation-lifetime
#else
  cudaFreeHost(pinned);
  cudaFree(device);
#endif  // BUG
}
