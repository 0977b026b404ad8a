// raw_pointer_cast is applied to the host vector rather than to its device copy.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

__global__ void twice(int* x, int n) {
  if (threadIdx.x < n) x[threadIdx.x] *= 2;  // expect: cuda-host-pointer-on-device
}

int main() {
  thrust::host_vector<int> host(100, 1);
  thrust::device_vector<int> device = host;
#if BUG
  twice<<<1, 128>>>(thrust::raw_pointer_cast(host.data()), 100);  // expect: cuda-host-pointer-on-device
#else
  twice<<<1, 128>>>(thrust::raw_pointer_cast(device.data()), 100);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
