// cudaLaunchKernel reserves room for the keys but not for the values carved after them.
__global__ void swapPairs(int* keys, float* values) {
  extern __shared__ int sharedKeys[];
  float* sharedValues = reinterpret_cast<float*>(sharedKeys + blockDim.x);  // expect: cuda-shared-size-mismatch
  const unsigned t = threadIdx.x;
  sharedKeys[t] = keys[t];
  sharedValues[t] = values[t];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  keys[t] = sharedKeys[t ^ 1];
  values[t] = sharedValues[t ^ 1];  // expect: cuda-shared-size-mismatch
}

int main() {
  const int n = 512;
  int* keys;
  cudaMalloc(&keys, n * sizeof(int));
  float* values;
  cudaMalloc(&values, n * sizeof(float));
  cudaMemset(keys, 0, n * sizeof(int));
  cudaMemset(values, 0, n * sizeof(float));
#if BUG
  const size_t bytes = n * sizeof(int);  // expect: cuda-shared-size-mismatch
#else
  const size_t bytes = n * (sizeof(int) + sizeof(float));
#endif  // BUG
  void* args[] = {&keys, &values};
  cudaLaunchKernel((const void*)swapPairs, dim3(1), dim3(n), args, bytes, nullptr);  // expect: cuda-shared-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
