// The columns are rounded up and the rows down, though the kernel guards both.
__global__ void clear(float* x, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height) x[row * width + column] = 0;
}

void clearAll(float* x, int width, int height) {
#if BUG
  const dim3 grid((width + 15) / 16, height / 16);
#else
  const dim3 grid((width + 15) / 16, (height + 15) / 16);
#endif  // BUG
  clear<<<grid, dim3(16, 16)>>>(x, width, height);  // expect: cuda-grid-coverage
}
