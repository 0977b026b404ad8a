// The upload is sized for the padded device buffer and reads past the source vector.
#include <vector>

void stage(size_t n) {
  std::vector<double> host(n, 1.0);
  const size_t padded = n + 32;
  double* device;
  cudaMalloc(&device, padded * sizeof(double));
#if BUG
  cudaMemcpy(device, host.data(), padded * sizeof(double), cudaMemcpyHostToDevice);  // expect: cuda-byte-count
#else
  cudaMemcpy(device, host.data(), host.size() * sizeof(double), cudaMemcpyHostToDevice);
#endif  // BUG
  cudaFree(device);
}
