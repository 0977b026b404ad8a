// One wait after the loop covers only the GPU that is current.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int* parts[2];
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    cudaMallocHost(&parts[gpu], 32 * sizeof(int));
    fill<<<1, 32>>>(parts[gpu]);
  }
  cudaDeviceSynchronize();  // expect: cuda-wrong-device
#if BUG
#else
  cudaSetDevice(0), cudaDeviceSynchronize();
#endif  // BUG
  return parts[0][0] + parts[1][0];  // expect: cuda-missing-sync
}
