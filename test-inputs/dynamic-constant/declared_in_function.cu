// A host function declares a constant array of the size that it is given.
// message: run-time bound 'n'
#if BUG
#else
__constant__ float taps[16];
#endif  // BUG

void upload(const float* host, int n) {
#if BUG
  __constant__ float taps[n];  // expect: cuda-dynamic-constant
#else
  if (n > 16) return;
#endif  // BUG
  cudaMemcpyToSymbol(taps, host, n * sizeof(float));
}
