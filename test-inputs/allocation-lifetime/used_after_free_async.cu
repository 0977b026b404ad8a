// The buffer is released in stream order before the copy that reads it is queued.
__global__ void iota(int* x) { x[threadIdx.x] = threadIdx.x; }

void firstIntegers(int* host, cudaStream_t stream) {
  int* x;
  cudaMallocAsync(&x, 64 * sizeof(int), stream);
  iota<<<1, 64, 0, stream>>>(x);
#if BUG
  cudaFreeAsync(x, stream);  // expect: cuda-allocation-lifetime
  cudaMemcpyAsync(host, x, 64 * sizeof(int), cudaMemcpyDeviceToHost, stream);  // expect: cuda-allocation-lifetime
#else
  cudaMemcpyAsync(host, x, 64 * sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(x, stream);
#endif  // BUG
  cudaStreamSynchronize(stream);
}
