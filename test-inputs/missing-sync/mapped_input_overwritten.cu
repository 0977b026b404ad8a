// The host rewrites mapped pinned input while the kernel launched before may still read it.
__global__ void accumulate(const int* input, int* sums) { sums[threadIdx.x] += input[threadIdx.x]; }

int main() {
  int *input, *mapped;
  cudaHostAlloc(&input, 32 * sizeof(int), cudaHostAllocMapped);
  cudaHostGetDevicePointer(&mapped, input, 0);
  int* sums;
  cudaMalloc(&sums, 32 * sizeof(int));
  cudaMemset(sums, 0, 32 * sizeof(int));
  for (int frame = 0; frame < 8; ++frame) {
    for (int i = 0; i < 32; ++i) input[i] = frame;  // expect: cuda-missing-sync
    accumulate<<<1, 32>>>(mapped, sums);  // expect: cuda-missing-sync
#if BUG
#else
    cudaStreamSynchronize(0);
#endif  // BUG
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
