// The kernel has no guard because the buffer is padded to whole blocks, and only the real part comes back.
#include <cstdlib>
#include <vector>

__global__ void ramp(float* x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1000;
  if (n < 1 || n > 1 << 24) return 2;
  const int padded = (n + 255) & ~255;
  float* x;
  cudaMalloc(&x, padded * sizeof(float));
  ramp<<<padded / 256, 256>>>(x);
  std::vector<float> host(n);
  cudaMemcpy(host.data(), x, host.size() * sizeof(float), cudaMemcpyDeviceToHost);
  return cudaFree(x) != cudaSuccess;
}
