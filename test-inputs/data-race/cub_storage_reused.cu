// CUB's temporary storage is used for a second reduction with no barrier after the first.
#include <cub/block/block_reduce.cuh>

__global__ void moments(const float* x, float* result) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  const float v = x[threadIdx.x];
  const float sum = Reduce(storage).Sum(v);  // expect: cuda-data-race
#if BUG
#else
  __syncthreads();
#endif  // BUG
  const float squares = Reduce(storage).Sum(v * v);  // expect: cuda-data-race
  if (threadIdx.x == 0) {
    result[0] = sum;
    result[1] = squares;
  }
}

int main() {
  float* x;
  cudaMalloc(&x, 256 * sizeof(float));
  float* result;
  cudaMalloc(&result, 2 * sizeof(float));
  cudaMemset(x, 0, 256 * sizeof(float));
  moments<<<1, 256>>>(x, result);
  return cudaDeviceSynchronize() != cudaSuccess;
}
