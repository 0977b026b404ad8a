// The host computes each batch's offset in int, and the last of five passes 2^31.
__global__ void stamp(char* batch) { batch[threadIdx.x] = 1; }

int main() {
  const int batches = 5, batchBytes = 600 * 1000 * 1000;
  char* all;
  if (cudaMalloc(&all, size_t(batches) * batchBytes) != cudaSuccess) return 2;
  for (int b = 0; b < batches; ++b) {
#if BUG
    const size_t offset = b * batchBytes;  // expect: cuda-index-overflow
#else
    const size_t offset = size_t(b) * batchBytes;
#endif  // BUG
    stamp<<<1, 32>>>(all + offset);  // expect: cuda-index-overflow
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
