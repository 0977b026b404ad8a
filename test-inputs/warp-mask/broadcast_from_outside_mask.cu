// The upper half of the warp broadcasts from lane 0, which is not in its mask.
__global__ void subtractFirst(int* x) {
  const int lane = threadIdx.x % 32;
  int v = x[threadIdx.x];
  if (lane >= 16) {
#if BUG
    v -= __shfl_sync(0xffff0000u, v, 0);  // expect: cuda-warp-mask
#else
    v -= __shfl_sync(0xffff0000u, v, 16);
#endif  // BUG
  }
  x[threadIdx.x] = v;
}

int main() {
  int* x;
  cudaMalloc(&x, 64 * sizeof(int));
  cudaMemset(x, 0, 64 * sizeof(int));
  subtractFirst<<<1, 64>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
