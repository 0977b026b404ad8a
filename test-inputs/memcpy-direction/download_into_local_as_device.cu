// A function with no caller copies into its own local variable as device to device.
float lastElement(const float* deviceValues, int n, cudaStream_t stream) {
  float last = 0;
#if BUG
  const auto kind = cudaMemcpyDeviceToDevice;  // expect: cuda-memcpy-direction
#else
  const auto kind = cudaMemcpyDeviceToHost;
#endif  // BUG
  cudaMemcpyAsync(&last, deviceValues + n - 1, sizeof last, kind, stream);  // expect: cuda-memcpy-direction
  cudaStreamSynchronize(stream);
  return last;
}
