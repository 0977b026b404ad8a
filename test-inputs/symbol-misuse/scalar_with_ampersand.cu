// A scalar symbol is passed by address, as the source beside it is.
// fix: required
__constant__ float gain;

void setGain(float value) {
#if BUG
  cudaMemcpyToSymbol(&gain, &value, sizeof value);  // expect: cuda-symbol-misuse
#else
  cudaMemcpyToSymbol(gain, &value, sizeof value);
#endif  // BUG
}
