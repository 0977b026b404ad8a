// n particles of type float4 are allocated with n * sizeof(float), for any n.
__global__ void place(float4* position, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) position[i] = make_float4(i, 0, 0, 1);  // expect: cuda-byte-count | cuda-out-of-bounds
}

float4* makeParticles(int n) {
  if (n < 1 || n > 1 << 24) return nullptr;
  float4* position = nullptr;
#if BUG
  cudaMalloc(&position, n * sizeof(float));  // expect: cuda-byte-count
#else
  cudaMalloc(&position, n * sizeof(float4));
#endif  // BUG
  place<<<(n + 127) / 128, 128>>>(position, n);  // expect: cuda-byte-count | cuda-out-of-bounds
  return position;
}
