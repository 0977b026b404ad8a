// Kernels may use heap memory once it is registered, and pinned memory as it is.
#include <cstdlib>

__global__ void copy(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x]; }

int main() {
  const size_t bytes = 1024 * sizeof(int);
  int* heap = static_cast<int*>(std::aligned_alloc(4096, bytes));
  if (!heap) return 2;
  for (int i = 0; i < 1024; ++i) heap[i] = i;
  if (cudaHostRegister(heap, bytes, cudaHostRegisterMapped) != cudaSuccess) return 2;
  int* pinned;
  cudaMallocHost(&pinned, bytes);
  copy<<<1, 1024>>>(heap, pinned);
  cudaDeviceSynchronize();
  const bool same = pinned[9] == heap[9];
  cudaHostUnregister(heap);
  std::free(heap);
  cudaFreeHost(pinned);
  return !same;
}
