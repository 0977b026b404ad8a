// 1,000 items over 256 threads give some threads one more trip, and so two more barriers, than the rest.
__global__ void pairSums(const float* x, float* out, int n) {
  __shared__ float s[256];
  float sum = 0;
#if BUG
  for (int i = threadIdx.x; i < n; i += 256) {  // expect: cuda-barrier-divergence
#else
  for (int i = threadIdx.x; i < (n + 255) / 256 * 256; i += 256) {
#endif  // BUG
    s[threadIdx.x] = i < n ? x[i] : 0.f;
    __syncthreads();  // expect: cuda-barrier-divergence
    sum += s[threadIdx.x ^ 1];
    __syncthreads();  // expect: cuda-barrier-divergence
  }
  out[threadIdx.x] = sum;
}

int main() {
  float* x;
  cudaMalloc(&x, 1000 * sizeof(float));
  float* out;
  cudaMalloc(&out, 256 * sizeof(float));
  cudaMemset(x, 0, 1000 * sizeof(float));
  pairSums<<<1, 256>>>(x, out, 1000);
  return cudaDeviceSynchronize() != cudaSuccess;
}
