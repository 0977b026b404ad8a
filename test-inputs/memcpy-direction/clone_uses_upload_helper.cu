// A device buffer is cloned with a helper whose copy kind defaults to host to device.
template <typename T>
void copy(T* to, const T* from, size_t n, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  cudaMemcpy(to, from, n * sizeof(T), kind);  // expect: cuda-memcpy-direction
}

int main() {
  float host[32] = {};
  float* current;
  cudaMalloc(&current, 32 * sizeof(float));
  float* backup;
  cudaMalloc(&backup, 32 * sizeof(float));
  copy(current, host, 32);
#if BUG
  copy(backup, current, 32);  // expect: cuda-memcpy-direction
#else
  copy(backup, current, 32, cudaMemcpyDeviceToDevice);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
