// Nothing is known of the pointer that the kernel views as float4, and the byte offset is rounded first.
#include <cstdint>

__global__ void firstLanes(const float* in, float* out, int quads) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < quads) out[i] = reinterpret_cast<const float4*>(in)[i].x;
}

__global__ void stamp(char* bytes) {
  const uintptr_t rounded = (reinterpret_cast<uintptr_t>(bytes) + 7) & ~uintptr_t{7};
  reinterpret_cast<double*>(rounded)[threadIdx.x] = 1.0;
}

int main() {
  char* bytes;
  cudaMalloc(&bytes, 512 * sizeof(char));
  stamp<<<1, 32>>>(bytes + 3);
  return cudaDeviceSynchronize() != cudaSuccess;
}
