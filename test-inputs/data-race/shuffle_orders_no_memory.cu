// A shuffle between a shared write and a neighbouring lane's read is taken for a warp barrier.
__global__ void neighbourGap(float* x) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = x[lane];  // expect: cuda-data-race
  const float first = __shfl_sync(0xffffffff, x[lane], 0);
#if BUG
#else
  __syncwarp();
#endif  // BUG
  x[lane] = s[(lane + 1) & 31] - first;  // expect: cuda-data-race
}

int main() {
  float* x;
  cudaMalloc(&x, 32 * sizeof(float));
  cudaMemset(x, 0, 32 * sizeof(float));
  neighbourGap<<<1, 32>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
