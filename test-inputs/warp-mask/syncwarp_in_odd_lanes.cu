// Only the odd lanes reach a full-mask __syncwarp, while the even lanes wait at the block barrier.
__global__ void pairUp(int* x) {
  __shared__ int s[32];
  const int lane = threadIdx.x;
  int v = x[lane];
  if (lane & 1) {  // expect: cuda-warp-mask
    s[lane] = v;
#if BUG
    __syncwarp();  // expect: cuda-warp-mask
#else
    __syncwarp(0xaaaaaaaau);
#endif  // BUG
    v += s[lane ^ 2];
  }
  __syncthreads();
  x[lane] = v;
}

int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaMemset(x, 0, 32 * sizeof(int));
  pairUp<<<1, 32>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
