// The awaited event is recorded before the download rather than after it.
__global__ void answer(int* x) { *x = 42; }

int main() {
  cudaStream_t stream;
  cudaEvent_t ready;
  int* host;
  cudaStreamCreate(&stream);
  cudaEventCreate(&ready);
  cudaMallocHost(&host, sizeof(int));
  int* device;
  cudaMalloc(&device, sizeof(int));
  answer<<<1, 1, 0, stream>>>(device);
#if BUG
  cudaEventRecord(ready, stream);  // expect: cuda-missing-sync
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
#else
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(ready, stream);
#endif  // BUG
  cudaEventSynchronize(ready);
  return *host != 42;  // expect: cuda-missing-sync
}
