// Only as many per-warp slots are read as there are warps, and the first warp shuffles as a whole.
__device__ float warpSum(float v) {
  for (int m = warpSize / 2; m > 0; m >>= 1) v += __shfl_xor_sync(~0u, v, m);
  return v;
}

__global__ void rowSums(const float* m, int width, float* sums) {
  __shared__ float perWarp[32];
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  float v = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) v += m[size_t(blockIdx.x) * width + c];
  v = warpSum(v);
  if (lane == 0) perWarp[warp] = v;
  __syncthreads();
  if (warp == 0) v = warpSum(lane < blockDim.x / warpSize ? perWarp[lane] : 0.f);
  if (threadIdx.x == 0) sums[blockIdx.x] = v;
}

void sumRows(const float* m, int rows, int width, float* sums) {
  if (rows < 1 || width < 1) return;
  const int threads = width >= 1024 ? 1024 : (width + 31) / 32 * 32;
  rowSums<<<rows, threads>>>(m, width, sums);
}
