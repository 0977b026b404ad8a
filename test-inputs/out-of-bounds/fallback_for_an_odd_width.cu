// The fallback needs two things at once: elements of four bytes, and a width that vectors do not divide.
__global__ void clear(float* row, int width) {
#if BUG
  for (int i = threadIdx.x; i <= width; i += blockDim.x)
#else
  for (int i = threadIdx.x; i < width; i += blockDim.x)
#endif  // BUG
    row[i] = 0;  // expect: cuda-out-of-bounds
}

void run(int width, unsigned char elementBytes, int type) {
  if (elementBytes < 1 || width % (16 / (elementBytes % 16 + 1)) == 0) return;
  if (type != 6 || elementBytes != 3) return;
  float* row;
  cudaMalloc(&row, width * sizeof(float));
  clear<<<1, 256>>>(row, width);
  cudaFree(row);
}
