// A blocking copy on the default stream does not wait for a kernel on a non-blocking stream.
__global__ void fill(float* x) { x[threadIdx.x] = 2.f; }

int main() {
#if BUG
  const unsigned flags = cudaStreamNonBlocking;  // expect: cuda-missing-sync
#else
  const unsigned flags = cudaStreamDefault;
#endif  // BUG
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  float* x;
  cudaMalloc(&x, 128 * sizeof(float));
  fill<<<1, 128, 0, stream>>>(x);
  float host[128];
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);  // expect: cuda-missing-sync
  return host[5] != 2.f;
}
