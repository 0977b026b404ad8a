// Each thread walks down a column, so the block is one thread high.
__global__ void columns(float* out) {
  const int row = blockIdx.x * 8 + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  for (int i = 0; i < 8; ++i) out[(row + i) * 8192 + column] = i + threadIdx.x;
}
