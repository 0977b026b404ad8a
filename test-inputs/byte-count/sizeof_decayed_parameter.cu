// sizeof of an array parameter is the size of a pointer, so two of 64 taps are uploaded.
static void upload(float* device, const float taps[64]) {
#if BUG
  cudaMemcpy(device, taps, sizeof(taps), cudaMemcpyHostToDevice);  // expect: cuda-byte-count
#else
  cudaMemcpy(device, taps, 64 * sizeof(*taps), cudaMemcpyHostToDevice);
#endif  // BUG
}

int main() {
  const float taps[64] = {1, 2, 3};
  float* device;
  cudaMalloc(&device, 64 * sizeof(float));
  upload(device, taps);
  return cudaDeviceSynchronize() != cudaSuccess;
}
