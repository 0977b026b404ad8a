// message: but it has 0
// message: only ever called with null storage
#include <cub/device/device_reduce.cuh>

void allocatedTooEarly(const int* in, int* out, int n) {
  void* storage = nullptr;
  size_t bytes = 0;
#if BUG
  cudaMalloc(&storage, bytes);
  cub::DeviceReduce::Sum(nullptr, bytes, in, out, n);
#else
  cub::DeviceReduce::Sum(nullptr, bytes, in, out, n);
  cudaMalloc(&storage, bytes);
#endif  // BUG
  cub::DeviceReduce::Sum(storage, bytes, in, out, n);  // expect: cuda-byte-count
  cudaFree(storage);
}

void neverRun(const int* in, int* out, int n) {
  void* storage = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(storage, bytes, in, out, n);  // expect: cuda-byte-count
  cudaMalloc(&storage, bytes);
#if BUG
#else
  cub::DeviceReduce::Sum(storage, bytes, in, out, n);
#endif  // BUG
  cudaFree(storage);
}

void storageOnTheHost(const int* in, int* out, int n) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, in, out, n);
#if BUG
  void* storage = malloc(bytes);
#else
  void* storage;
  cudaMalloc(&storage, bytes);
#endif  // BUG
  cub::DeviceReduce::Sum(storage, bytes, in, out, n);  // expect: cuda-host-pointer-on-device
#if BUG
#else
  cudaFree(storage);
#endif  // BUG
}
