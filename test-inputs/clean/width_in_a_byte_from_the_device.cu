// An earlier kernel works out the width, and it is at most 16 bits.
__global__ void clearPacked(const unsigned char* width, int count, unsigned* words) {
  if (threadIdx.x * 32 < count * *width) words[threadIdx.x] = 0;
}

void pack(const unsigned char* width) {
  unsigned* words;
  cudaMalloc(&words, 64 * 16 / 8);
  clearPacked<<<1, 256>>>(width, 64, words);
  cudaFree(words);
}
