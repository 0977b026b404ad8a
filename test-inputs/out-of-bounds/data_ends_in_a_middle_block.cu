// The grid fills the GPU, so the element past the end falls to no block at its edge.
__global__ void number(int* out, int n) {
  const int stride = gridDim.x * blockDim.x;
#if BUG
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += stride) out[i] = i;  // expect: cuda-out-of-bounds
#else
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) out[i] = i;
#endif  // BUG
}

void run() {
  const int n = 100000;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  number<<<132, 256>>>(out, n);
  cudaFree(out);
}
