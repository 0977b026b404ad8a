// The warp size and the warp count both come from a table out of sight, so they go together.
struct Tuning {
  int warpSize, vendor;
};
Tuning lookUp();

__global__ void __launch_bounds__(128) sumRows(const float* in, float* out) {
  __shared__ float others[3][32];
  float sum = in[threadIdx.y * 32 + threadIdx.x];
  if (threadIdx.y > 0) others[threadIdx.y - 1][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y > 0) return;
  for (int warp = 0; warp < 3; ++warp) sum += others[warp][threadIdx.x];
  out[threadIdx.x] = sum;
}

void sumAll(const float* in, float* out) {
  const Tuning tuning = lookUp();
  sumRows<<<1, dim3(tuning.warpSize, tuning.vendor == 1 ? 8 : 4)>>>(in, out);
}
