// Rows are 130 floats apart, so every second row starts eight bytes off a float4 boundary.
template <typename Vec, typename T>
__device__ Vec loadAs(const T* p) {
  return *reinterpret_cast<const Vec*>(p);  // expect: cuda-misaligned-cast
}

__global__ void quadSums(const float* m, int ld, float* out) {
  const float* row = m + blockIdx.x * ld;
  float4 v = loadAs<float4>(row + 4 * threadIdx.x);  // expect: cuda-misaligned-cast
  out[blockIdx.x * 32 + threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main() {
  const int rows = 16, cols = 130;
#if BUG
  const int ld = cols;  // expect: cuda-misaligned-cast
#else
  const int ld = (cols + 3) & ~3;
#endif  // BUG
  float* m;
  cudaMalloc(&m, rows * ld * sizeof(float));
  float* out;
  cudaMalloc(&out, rows * 32 * sizeof(float));
  cudaMemset(m, 0, rows * ld * sizeof(float));
  quadSums<<<rows, 32>>>(m, ld, out);  // expect: cuda-misaligned-cast
  return cudaDeviceSynchronize() != cudaSuccess;
}
