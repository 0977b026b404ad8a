// The mask has seven hex digits, so lanes 28 to 31 call a shuffle that does not name them.
#if BUG
#define FULL_MASK 0xfffffff  // expect: cuda-warp-mask
#else
#define FULL_MASK 0xffffffff
#endif  // BUG

__global__ void warpSums(const int* x, int* sums) {
  int v = x[threadIdx.x];
  for (int m = 16; m; m /= 2) v += __shfl_xor_sync(FULL_MASK, v, m);  // expect: cuda-warp-mask
  if (threadIdx.x % warpSize == 0) sums[threadIdx.x / warpSize] = v;
}

int main() {
  int* x;
  cudaMalloc(&x, 128 * sizeof(int));
  int* sums;
  cudaMalloc(&sums, 4 * sizeof(int));
  cudaMemset(x, 0, 128 * sizeof(int));
  warpSums<<<1, 128>>>(x, sums);
  return cudaDeviceSynchronize() != cudaSuccess;
}
