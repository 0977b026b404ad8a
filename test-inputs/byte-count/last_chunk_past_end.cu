// The last chunk is copied at full length and runs past both buffers.
int main() {
  const int n = 1000, chunk = 256;
  static int host[n];
  int* device;
  cudaMalloc(&device, n * sizeof(int));
  for (int at = 0; at < n; at += chunk) {
#if BUG
    const int count = chunk;  // expect: cuda-byte-count
#else
    const int count = n - at < chunk ? n - at : chunk;
#endif  // BUG
    cudaMemcpy(device + at, host + at, count * sizeof(int), cudaMemcpyHostToDevice);  // expect: cuda-byte-count
  }
  return cudaGetLastError() != cudaSuccess;
}
