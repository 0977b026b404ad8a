// The array shrinks to 128 slots on sm_75, one of two targets, while the block stays at 256.
// flags: -std=c++17 -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90
// latent: only the sm_75 code is wrong.
#if __CUDA_ARCH__ >= 800
#define SLOTS 512
#else
#if BUG
#define SLOTS 128  // expect: cuda-shared-size-mismatch
#else
#define SLOTS 256
#endif  // BUG
#endif

__global__ void differences(float* x) {
  __shared__ float s[SLOTS];  // expect: cuda-shared-size-mismatch
  s[threadIdx.x] = x[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  if (threadIdx.x > 0) x[threadIdx.x] = s[threadIdx.x] - s[threadIdx.x - 1];  // expect: cuda-shared-size-mismatch
}

int main() {
  float* x;
  cudaMalloc(&x, 256 * sizeof(float));
  cudaMemset(x, 0, 256 * sizeof(float));
  differences<<<1, 256>>>(x);  // expect: cuda-shared-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
