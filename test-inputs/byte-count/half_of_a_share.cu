// A buffer of half the size is too small however the size is chosen.
void share(int rank, int ranks, int width, int rows) {
  const int least = (rows - 2) / ranks;
  const int own = rank < (rows - 2) % ranks ? least + 1 : least;
  float* part;
#if BUG
  cudaMalloc(&part, width * (own + 2) * sizeof(short));  // expect: cuda-byte-count
#else
  cudaMalloc(&part, width * (own + 2) * sizeof(float));
#endif  // BUG
  cudaMemset(part, 0, width * (own + 2) * sizeof(float));
  cudaFree(part);
}
