// The fast path tests for 8-byte alignment but stores 16 bytes at a time, and the payload starts at byte 8.
#include <cstdint>

__global__ void clear(int* p, int quads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= quads) return;
#if BUG
  if ((reinterpret_cast<uintptr_t>(p) & 7) == 0) {  // expect: cuda-misaligned-cast
#else
  if ((reinterpret_cast<uintptr_t>(p) & 15) == 0) {
#endif  // BUG
    reinterpret_cast<int4*>(p)[i] = make_int4(0, 0, 0, 0);  // expect: cuda-misaligned-cast
  } else {
    for (int k = 0; k < 4; ++k) p[4 * i + k] = 0;
  }
}

int main() {
  const int header = 2, quads = 500;
  int* message;
  cudaMalloc(&message, (header + 4 * quads) * sizeof(int));
  clear<<<4, 128>>>(message + header, quads);  // expect: cuda-misaligned-cast
  return cudaDeviceSynchronize() != cudaSuccess;
}
