// The opt-in to 64 KiB is given to the float instance, but the double instance is launched.
template <typename T>
__global__ void flip(T* x, int n) {
  extern __shared__ __align__(8) char raw[];
  T* s = reinterpret_cast<T*>(raw);
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = s[n - 1 - i];
}

int main() {
  const int n = 8192, bytes = n * sizeof(double);
  double* x;
  cudaMalloc(&x, n * sizeof(double));
  cudaMemset(x, 0, bytes);
#if BUG
  cudaFuncSetAttribute(flip<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: cuda-launch-limits
#else
  cudaFuncSetAttribute(flip<double>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#endif  // BUG
  flip<<<1, 256, bytes>>>(x, n);  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
