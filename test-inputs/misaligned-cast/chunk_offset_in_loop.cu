// Chunks of 250 words are launched in turn, and the second starts off a uint4 boundary.
__global__ void invert(unsigned* words, int first, int count) {
  int i = 4 * threadIdx.x;
  if (i + 4 <= count) {
    uint4& v = reinterpret_cast<uint4&>(words[first + i]);  // expect: cuda-misaligned-cast
    v = make_uint4(~v.x, ~v.y, ~v.z, ~v.w);  // expect: cuda-misaligned-cast
  } else {
    for (; i < count; ++i) words[first + i] = ~words[first + i];
  }
}

int main() {
#if BUG
  const int chunk = 250;  // expect: cuda-misaligned-cast
#else
  const int chunk = 252;
#endif  // BUG
  unsigned* words;
  cudaMalloc(&words, 4 * chunk * sizeof(unsigned));
  cudaMemset(words, 0, 4 * chunk * sizeof(unsigned));
  for (int c = 0; c < 4; ++c) invert<<<1, 64>>>(words, c * chunk, chunk);  // expect: cuda-misaligned-cast
  return cudaDeviceSynchronize() != cudaSuccess;
}
