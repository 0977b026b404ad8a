// sizeof(float) multiplies only the first term of the length.
__global__ void clear(float* x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0.f;  // expect: cuda-byte-count | cuda-out-of-bounds
}

int main(int argc, char**) {
  const int body = 1000 * argc, padding = 24;
  float* x;
#if BUG
  cudaMalloc(&x, sizeof(float) * body + padding);  // expect: cuda-byte-count
#else
  cudaMalloc(&x, sizeof(float) * (body + padding));
#endif  // BUG
  clear<<<1, 256>>>(x, body + padding);  // expect: cuda-byte-count | cuda-out-of-bounds
  return cudaDeviceSynchronize() != cudaSuccess;
}
