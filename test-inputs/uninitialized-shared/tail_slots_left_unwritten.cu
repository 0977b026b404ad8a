// Threads past n leave their slots unwritten, and the tree adds them in.
__global__ void blockSums(const float* x, int n, float* sums) {
  __shared__ float s[128];
  const int t = threadIdx.x, i = blockIdx.x * 128 + t;
#if BUG
  if (i < n) s[t] = x[i];  // expect: cuda-uninitialized-shared
#else
  s[t] = i < n ? x[i] : 0.f;
#endif  // BUG
  for (int half = 64; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) s[t] += s[t + half];  // expect: cuda-uninitialized-shared
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}

int main() {
  float* x;
  cudaMalloc(&x, 1000 * sizeof(float));
  float* sums;
  cudaMalloc(&sums, 8 * sizeof(float));
  cudaMemset(x, 0, 1000 * sizeof(float));
  blockSums<<<8, 128>>>(x, 1000, sums);
  return cudaDeviceSynchronize() != cudaSuccess;
}
