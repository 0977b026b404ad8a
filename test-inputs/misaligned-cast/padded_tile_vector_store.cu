// One float of padding against bank conflicts leaves the tile's rows unfit for float4 stores.
#if BUG
constexpr int kPad = 1;  // expect: cuda-misaligned-cast
#else
constexpr int kPad = 4;
#endif  // BUG
#define AS_FLOAT4(x) (reinterpret_cast<float4*>(&(x))[0])

__global__ void columnSums(float* in, float* out) {
  __shared__ __align__(16) float tile[32][32 + kPad];  // expect: cuda-misaligned-cast
  const int row = threadIdx.x / 8, col = threadIdx.x % 8 * 4;
  AS_FLOAT4(tile[row][col]) = AS_FLOAT4(in[row * 32 + col]);  // expect: cuda-misaligned-cast
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float sum = 0;
  for (int r = 0; r < 32; ++r) sum += tile[r][threadIdx.x];
  out[threadIdx.x] = sum;
}

int main() {
  float* in;
  cudaMalloc(&in, 1024 * sizeof(float));
  float* out;
  cudaMalloc(&out, 32 * sizeof(float));
  cudaMemset(in, 0, 1024 * sizeof(float));
  columnSums<<<1, 256>>>(in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
