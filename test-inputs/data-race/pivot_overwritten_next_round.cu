// The next round's pivot is stored while slower threads still read this round's.
__global__ void eliminate(float* x, int rounds) {
  __shared__ float pivot;
  float mine = x[threadIdx.x];
  int round = 0;
  while (round < rounds) {
    if (threadIdx.x == round % blockDim.x) pivot = mine;  // expect: cuda-data-race
    __syncthreads();
    mine -= 0.5f * pivot;  // expect: cuda-data-race
#if BUG
#else
    __syncthreads();
#endif  // BUG
    ++round;
  }
  x[threadIdx.x] = mine;
}

int main(int argc, char**) {
  float* x;
  cudaMalloc(&x, 128 * sizeof(float));
  cudaMemset(x, 0, 128 * sizeof(float));
  eliminate<<<1, 128>>>(x, 4 * argc);
  return cudaDeviceSynchronize() != cudaSuccess;
}
