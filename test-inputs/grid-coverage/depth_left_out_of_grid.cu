// The grid has no z extent, so only the first four of 30 slices get threads.
__global__ void clearVolume(float* v, int3 size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= size.x || y >= size.y || z >= size.z) return;  // expect: cuda-grid-coverage
  v[(z * size.y + y) * size.x + x] = 0.f;
}

static unsigned divUp(unsigned a, unsigned b) { return (a + b - 1) / b; }

int main() {
  const int3 size{50, 40, 30};
  float* v;
  cudaMalloc(&v, size.x * size.y * size.z * sizeof(float));
  const dim3 block(8, 8, 4);
#if BUG
  const dim3 grid(divUp(size.x, block.x), divUp(size.y, block.y));  // expect: cuda-grid-coverage
#else
  const dim3 grid(divUp(size.x, block.x), divUp(size.y, block.y), divUp(size.z, block.z));
#endif  // BUG
  clearVolume<<<grid, block>>>(v, size);  // expect: cuda-grid-coverage
  return cudaDeviceSynchronize() != cudaSuccess;
}
