// The z axis carries on where x ends, and every other layer runs through the rows backwards.
__global__ void tiles(float* out, int rows, int columns) {
  const int row = blockIdx.z % 2 ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
  const int column = (blockIdx.z * gridDim.x + blockIdx.x) * 32 + threadIdx.x;
  if (row < rows && column < columns) out[row * columns + column] = 1;  // expect: cuda-grid-coverage
}

void run(float* out) {
#if BUG
  tiles<<<dim3(4, 8, 3), 32>>>(out, 8, 512);  // expect: cuda-grid-coverage
#else
  tiles<<<dim3(4, 8, 4), 32>>>(out, 8, 512);
#endif  // BUG
}
