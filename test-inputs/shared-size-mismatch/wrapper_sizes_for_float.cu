// A generic launcher reserves sizeof(float) per thread for a kernel that stages doubles.
template <typename Kernel, typename... Args>
void launch(Kernel kernel, int blocks, int threads, size_t perThread, Args... args) {
  kernel<<<blocks, threads, threads * perThread>>>(args...);  // expect: cuda-shared-size-mismatch
}

__global__ void pairMax(double* x) {
  extern __shared__ double stage[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  stage[threadIdx.x] = x[i];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  x[i] = fmax(stage[threadIdx.x], stage[threadIdx.x ^ 1]);  // expect: cuda-shared-size-mismatch
}

int main() {
  double* x;
  cudaMalloc(&x, 2048 * sizeof(double));
  cudaMemset(x, 0, 2048 * sizeof(double));
#if BUG
  launch(pairMax, 8, 256, sizeof(float), x);  // expect: cuda-shared-size-mismatch
#else
  launch(pairMax, 8, 256, sizeof(*x), x);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
