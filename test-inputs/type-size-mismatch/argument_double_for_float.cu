// A variadic cudaLaunchKernel wrapper passes the address of a double where the kernel takes a float.
__global__ void fill(float* x, float value, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = value;
}

template <typename... Args>
cudaError_t launch(const void* kernel, int n, Args... args) {
  void* pointers[] = {&args...};  // expect: cuda-type-size-mismatch
  return cudaLaunchKernel(kernel, dim3((n + 255) / 256), dim3(256), pointers, 0, 0);  // expect: cuda-type-size-mismatch
}

int main() {
  float* x;
  cudaMalloc(&x, 1000 * sizeof(float));
#if BUG
  launch((const void*)fill, 1000, x, 0.25, 1000);  // expect: cuda-type-size-mismatch
#else
  launch((const void*)fill, 1000, x, 0.25f, 1000);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
