// A store of four words, counted as one.
// message: 'words[
__global__ void clear(unsigned* out) {
  asm volatile("st.global.cs.v4.u32 [%0+16], {%1, %1, %1, %1};"  // expect: cuda-out-of-bounds
               ::"l"(out + threadIdx.x * 4), "r"(0));
}

void run() {
  unsigned* words;
#if BUG
  cudaMalloc(&words, 64 * 4 * sizeof(unsigned));
#else
  cudaMalloc(&words, 65 * 4 * sizeof(unsigned));
#endif  // BUG
  clear<<<1, 64>>>(words);
  cudaFree(words);
}
