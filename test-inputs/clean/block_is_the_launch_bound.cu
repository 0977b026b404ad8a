// No power of two fills the table, but the block that the kernel asks for does.
__global__ void __launch_bounds__(320) rows(const float* in, float* out) {
  __shared__ float table[20][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  table[warp][lane] = in[threadIdx.x];
  table[warp + 10][lane] = in[threadIdx.x + 320];
  __syncthreads();
  out[threadIdx.x] = table[2 * warp][lane] + table[19 - warp][lane] + table[9][lane];
}
