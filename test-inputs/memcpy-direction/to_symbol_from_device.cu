// cudaMemcpyToSymbol is left at its default kind although its source is device memory.
__constant__ float weights[16];

__global__ void computeWeights(float* w) { w[threadIdx.x] = 1.f / (1 + threadIdx.x); }

int main() {
  float* w;
  cudaMalloc(&w, 16 * sizeof(float));
  computeWeights<<<1, 16>>>(w);
#if BUG
  cudaMemcpyToSymbol(weights, w, sizeof weights);  // expect: cuda-memcpy-direction
#else
  cudaMemcpyToSymbol(weights, w, sizeof weights, 0, cudaMemcpyDeviceToDevice);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
