// One of the counts of bytes happens to be the count of elements.
int main() {
  int *host, *device;
  cudaMallocHost(&host, 4096);
  cudaMalloc(&device, 4096);
  for (size_t bytes = 1024; bytes <= 4096; bytes += 1024)
    cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
  cudaFree(device);
  cudaFreeHost(host);
}
