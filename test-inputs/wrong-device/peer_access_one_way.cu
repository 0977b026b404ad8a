// Peer access is enabled from the GPU that has the memory, not from the one that uses it.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaDeviceEnablePeerAccess(1, 0);
  cudaSetDevice(1);
#if BUG
#else
  cudaDeviceEnablePeerAccess(0, 0);
#endif  // BUG
  fill<<<1, 32>>>(x);  // expect: cuda-wrong-device
}
