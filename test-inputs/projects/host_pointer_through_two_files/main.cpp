#include <cuda_runtime.h>
#include <vector>

void normalise(float* values, int n);

int main() {
  std::vector<float> host(1024);
  float* device;
  cudaMalloc(&device, 1024 * sizeof(float));
#if BUG
  normalise(host.data(), 1024);
#else
  normalise(device, 1024);
#endif  // BUG
  cudaFree(device);
}
