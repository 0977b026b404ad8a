// 512 threads increment 16 bins without atomics, so some must collide whatever the data.
__global__ void histogram(const unsigned char* values, unsigned* bins) {
  const int bin = values[blockIdx.x * blockDim.x + threadIdx.x] >> 4;
#if BUG
  bins[bin]++;  // expect: cuda-data-race
#else
  atomicAdd(&bins[bin], 1u);
#endif  // BUG
}

int main() {
  unsigned char* values;
  cudaMalloc(&values, 512 * sizeof(unsigned char));
  unsigned* bins;
  cudaMalloc(&bins, 16 * sizeof(unsigned));
  cudaMemset(values, 7, 512);
  cudaMemset(bins, 0, 16 * sizeof(unsigned));
  histogram<<<4, 128>>>(values, bins);
  return cudaDeviceSynchronize() != cudaSuccess;
}
