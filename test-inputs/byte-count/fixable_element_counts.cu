// The count of a download lacks its sizeof, and that of an upload has the wrong one.
// fix: required
#include <vector>

void roundTrip(int rows, int extra) {
  std::vector<double> host(rows + extra);
  double* device;
  cudaMalloc(&device, (rows + extra) * sizeof(double));
#if BUG
  cudaMemcpy(device, host.data(), (rows + extra) * sizeof(float), cudaMemcpyHostToDevice);  // expect: cuda-byte-count
  cudaMemcpy(host.data(), device, rows + extra, cudaMemcpyDeviceToHost);  // expect: cuda-byte-count
#else
  cudaMemcpy(device, host.data(), (rows + extra) * sizeof(double), cudaMemcpyHostToDevice);
  cudaMemcpy(host.data(), device, (rows + extra) * sizeof(double), cudaMemcpyDeviceToHost);
#endif  // BUG
  cudaFree(device);
}
