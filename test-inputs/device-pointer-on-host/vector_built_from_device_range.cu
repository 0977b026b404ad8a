// A std::vector is constructed from a range of device memory.
#include <vector>

__global__ void iota(int* x) { x[threadIdx.x] = threadIdx.x; }

std::vector<int> firstIntegers() {
  int* x;
  cudaMalloc(&x, 64 * sizeof(int));
  iota<<<1, 64>>>(x);
  cudaDeviceSynchronize();
#if BUG
  std::vector<int> result(x, x + 64);  // expect: cuda-device-pointer-on-host
#else
  std::vector<int> result(64);
  cudaMemcpy(result.data(), x, 64 * sizeof(int), cudaMemcpyDeviceToHost);
#endif  // BUG
  cudaFree(x);
  return result;
}
