// message: the occupancy calculator gives, which may be 1,024 threads
__global__ void mirror(int* data) {
  __shared__ int stage[512];
  stage[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}

void run(int* data) {
  int grid, block;
#if BUG
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, mirror);
#else
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, mirror, 0, 512);
#endif  // BUG
  mirror<<<1, block>>>(data);
}
