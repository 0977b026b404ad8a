// Heap memory goes to the kernel only on a system that says it can reach it.
#include <cstdlib>

__global__ void bump(int* x) { atomicAdd(x, 1); }

int main() {
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  int* x;
  if (prop.pageableMemoryAccess) x = static_cast<int*>(std::calloc(1, sizeof(int)));
  else cudaMallocManaged(&x, sizeof(int));
  bump<<<1, 32>>>(x);
  cudaDeviceSynchronize();
}
