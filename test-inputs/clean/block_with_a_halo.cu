// No launch is in sight, and the block that fits is no power of two.
constexpr int Tile = 128, Halo = 4, Row = Tile + 2 * Halo;

__global__ void smooth(const float *in, float *out) {
  __shared__ float rows[2 * Row + 128];
  const int t = threadIdx.x;
  for (int r = 0; r < 2; ++r) rows[r * Row + t] = in[blockIdx.x * Tile + t] * (r + 1);
  __syncthreads();
  if (t < Tile) out[blockIdx.x * Tile + t] = rows[t + 2 * Halo] - rows[Row + t + 2 * Halo];
}
