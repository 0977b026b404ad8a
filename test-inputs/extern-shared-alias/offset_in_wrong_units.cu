// The ints skip one int per thread, which covers only half of the doubles before them.
__global__ void swapNeighbours(double* weight, int* label) {
  extern __shared__ double weights[];  // expect: cuda-extern-shared-alias
  extern __shared__ int words[];  // expect: cuda-extern-shared-alias
#if BUG
  int* labels = words + blockDim.x;  // expect: cuda-extern-shared-alias
#else
  int* labels = words + 2 * blockDim.x;
#endif  // BUG
  const int t = threadIdx.x;
  weights[t] = weight[t];  // expect: cuda-extern-shared-alias
  __syncthreads();
  labels[t] = label[t];  // expect: cuda-extern-shared-alias
  __syncthreads();
  weight[t] = weights[t ^ 1];  // expect: cuda-extern-shared-alias
  label[t] = labels[t ^ 1];
}

void run(double* weight, int* label) {
  swapNeighbours<<<1, 64, 64 * (sizeof(double) + sizeof(int))>>>(weight, label);
}
