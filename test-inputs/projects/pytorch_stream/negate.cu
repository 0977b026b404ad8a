// message: binding.cpp:
__global__ void flip(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = -data[i];
}

void negate(float* data, int n, cudaStream_t stream) {
  flip<<<(n + 255) / 256, 256, 0, stream>>>(data, n);  // expect: cuda-framework-stream
}
