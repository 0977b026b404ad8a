// A helper's extern __shared__ scratch is the same memory as the row its caller still needs.
__device__ float firstOfBlock(float mine) {
  extern __shared__ float scratch[];  // expect: cuda-extern-shared-alias
#if BUG
  float* slot = scratch;  // expect: cuda-extern-shared-alias
#else
  float* slot = scratch + blockDim.x;
#endif  // BUG
  if (threadIdx.x == 0) *slot = mine;  // expect: cuda-extern-shared-alias
  __syncthreads();
  return *slot;
}

__global__ void normalise(float* x) {
  extern __shared__ float row[];  // expect: cuda-extern-shared-alias
  row[threadIdx.x] = x[threadIdx.x];  // expect: cuda-extern-shared-alias
  __syncthreads();
  const float scale = firstOfBlock(2.f);  // expect: cuda-extern-shared-alias
  x[threadIdx.x] = scale * row[blockDim.x - 1 - threadIdx.x];  // expect: cuda-extern-shared-alias
}

int main() {
  float* x;
  cudaMalloc(&x, 128 * sizeof(float));
  cudaMemset(x, 0, 128 * sizeof(float));
  normalise<<<1, 128, 129 * sizeof(float)>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
