// The device lambda captures, by value, a pointer taken from a host unique_ptr.
// flags: -std=c++17 -arch=sm_90 --extended-lambda
#include <memory>

template <typename F>
__global__ void forEach(int n, F f) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}

int main() {
  const int n = 200;
  auto host = std::make_unique<float[]>(n);
  float* device;
  cudaMalloc(&device, n * sizeof(float));
#if BUG
  float* out = host.get();  // expect: cuda-host-pointer-on-device
#else
  float* out = device;
#endif  // BUG
  forEach<<<2, 128>>>(n, [=] __device__(int i) { out[i] = i; });  // expect: cuda-host-pointer-on-device
  return cudaMemcpy(host.get(), device, n * sizeof(float), cudaMemcpyDeviceToHost) != cudaSuccess;
}
