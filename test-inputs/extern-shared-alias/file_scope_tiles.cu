// Two file-scope extern __shared__ tiles hold both operands at the same address.
extern __shared__ float tileA[];  // expect: cuda-extern-shared-alias
extern __shared__ float tileB[];  // expect: cuda-extern-shared-alias

__global__ void multiply16(const float* a, const float* b, float* c) {
  const int x = threadIdx.x, y = threadIdx.y;
#if BUG
  const int offset = 0;  // expect: cuda-extern-shared-alias
#else
  const int offset = 256;
#endif  // BUG
  tileA[y * 16 + x] = a[y * 16 + x];  // expect: cuda-extern-shared-alias
  tileB[offset + y * 16 + x] = b[y * 16 + x];  // expect: cuda-extern-shared-alias
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tileA[y * 16 + k] * tileB[offset + k * 16 + x];  // expect: cuda-extern-shared-alias
  c[y * 16 + x] = sum;
}

void multiply(const float* a, const float* b, float* c) {
  multiply16<<<1, dim3(16, 16), 512 * sizeof(float)>>>(a, b, c);
}
