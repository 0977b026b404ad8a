// A histogram has one bin fewer than it has levels.
#include <cub/device/device_histogram.cuh>

void count(const float* samples, int n) {
  int* bins;
  cudaMalloc(&bins, 10 * sizeof(int));
#if BUG
  const int levels = 12;
#else
  const int levels = 11;
#endif  // BUG
  void* storage = nullptr;
  size_t bytes;
  cub::DeviceHistogram::HistogramEven(storage, bytes, samples, bins, levels, 0.f, 1.f, n);
  cudaMalloc(&storage, bytes);
  cub::DeviceHistogram::HistogramEven(storage, bytes, samples, bins, levels, 0.f, 1.f, n);  // expect: cuda-byte-count
  cudaFree(storage);
  cudaFree(bins);
}
