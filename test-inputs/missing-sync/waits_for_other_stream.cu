// The host waits for the first stream and reads what the second is downloading.
__global__ void fill(int* x, int value) { x[threadIdx.x] = value; }

int main() {
  cudaStream_t streams[2];
  int *device[2], *host[2];
  for (int s = 0; s < 2; ++s) {
    cudaStreamCreate(&streams[s]);
    cudaMalloc(&device[s], 64 * sizeof(int));
    cudaMallocHost(&host[s], 64 * sizeof(int));
  }
  for (int s = 0; s < 2; ++s) {
    fill<<<1, 64, 0, streams[s]>>>(device[s], s);
    cudaMemcpyAsync(host[s], device[s], 64 * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
  }
#if BUG
  cudaStreamSynchronize(streams[0]);  // expect: cuda-missing-sync
#else
  cudaStreamSynchronize(streams[1]);
#endif  // BUG
  return host[1][0] != 1;  // expect: cuda-missing-sync
}
