// Cells outside the image are never written, and are copied to registers, but not stored.
__global__ void copyInside(const float* in, float* out) {
  __shared__ float tile[2][32];
  for (int row = 1; row < 2; ++row) tile[row][threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float cells[2];
  for (int row = 0; row < 2; ++row) cells[row] = tile[row][31 - threadIdx.x];
  for (int row = 1; row < 2; ++row) out[threadIdx.x] = cells[row];
}

void copyAll(const float* in, float* out) { copyInside<<<1, 32>>>(in, out); }
