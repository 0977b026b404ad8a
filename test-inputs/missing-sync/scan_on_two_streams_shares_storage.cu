// Two of CUB's calls run at once in the same temporary storage.
#include <cub/device/device_scan.cuh>

void scanBoth(int* a, int* b, int n) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  void* storage = nullptr;
  size_t bytes;
  cub::DeviceScan::InclusiveSum(storage, bytes, a, a, n);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::InclusiveSum(storage, bytes, a, a, n, first);
#if BUG
  cub::DeviceScan::InclusiveSum(storage, bytes, b, b, n, second);  // expect: cuda-missing-sync
#else
  cub::DeviceScan::InclusiveSum(storage, bytes, b, b, n, first);
#endif  // BUG
  cudaFree(storage);
}
