// The kernel runs on another stream than the upload of its input, with nothing between them.
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }

int main() {
  cudaStream_t copies, compute;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&compute);
  float* host;
  cudaMallocHost(&host, 256 * sizeof(float));
  for (int i = 0; i < 256; ++i) host[i] = i;
  float* x;
  cudaMalloc(&x, 256 * sizeof(float));
  cudaMemcpyAsync(x, host, 256 * sizeof(float), cudaMemcpyHostToDevice, copies);  // expect: cuda-missing-sync
#if BUG
#else
  cudaStreamSynchronize(copies);
#endif  // BUG
  twice<<<1, 256, 0, compute>>>(x);  // expect: cuda-missing-sync
  return cudaDeviceSynchronize() != cudaSuccess;
}
