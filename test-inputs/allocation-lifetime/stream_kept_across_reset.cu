// A reset destroys the streams of its own GPU.
// message: by cudaDeviceReset
int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
#if BUG
#else
  cudaSetDevice(1);
#endif  // BUG
  cudaDeviceReset();
  cudaStreamSynchronize(stream);  // expect: cuda-allocation-lifetime
}
