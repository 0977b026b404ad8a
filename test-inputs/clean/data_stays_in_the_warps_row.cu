// Each warp has a row, and a length that keeps it inside that row.
__global__ void scaleRows(const int* lengths, float* out) {
  __shared__ float rows[16][8];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int i = lane; i < lengths[warp]; i += 32) rows[warp][i] = out[warp] + i;
  __syncthreads();
  if (lane == 0 && lengths[warp] > 0) out[16 + warp] = rows[warp][0];
}

void run(const int* lengths, float* out) { scaleRows<<<1, 512>>>(lengths, out); }
