// Row lengths read offsets[row + 1], but only one offset per row is allocated.
__global__ void rowLengths(const int* offsets, int* lengths, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) lengths[row] = offsets[row + 1] - offsets[row];  // expect: cuda-out-of-bounds
}

void emptyLengths(int* lengths, int rows) {
  if (rows < 1 || rows > 1000000) return;
#if BUG
  const size_t bytes = rows * sizeof(int);  // expect: cuda-out-of-bounds
#else
  const size_t bytes = (rows + 1) * sizeof(int);
#endif  // BUG
  int* offsets = nullptr;
  if (cudaMalloc(&offsets, bytes) != cudaSuccess) return;
  cudaMemset(offsets, 0, bytes);
  rowLengths<<<(rows + 63) / 64, 64>>>(offsets, lengths, rows);  // expect: cuda-out-of-bounds
  cudaFree(offsets);
}
