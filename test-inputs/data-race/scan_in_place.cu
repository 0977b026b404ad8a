// Each scan step reads a neighbour's slot in the same interval in which the neighbour updates it.
__global__ void inclusiveScan(int* x) {
  __shared__ int s[256];
  const int t = threadIdx.x;
  s[t] = x[t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d <<= 1) {
#if BUG
    if (t >= d) s[t] += s[t - d];  // expect: cuda-data-race
#else
    const int left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
#endif  // BUG
    __syncthreads();
  }
  x[t] = s[t];
}

int main() {
  int* x;
  cudaMalloc(&x, 256 * sizeof(int));
  cudaMemset(x, 0, 256 * sizeof(int));
  inclusiveScan<<<1, 256>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
