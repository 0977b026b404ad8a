// Several unknowns must all be right before the second kernel is launched.
__global__ void first(int* out) { out[threadIdx.x] = 0; }
__global__ void second(int* out) {
#if BUG
  out[threadIdx.x + 1] = 0;  // expect: cuda-out-of-bounds
#else
  out[threadIdx.x] = 0;
#endif  // BUG
}

void run(bool given, bool other, bool hasValue, const char* text) {
  const int value = atoi(text);
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  const int which = given && !other ? (hasValue ? value : 0) : 0;
  if (which == 2) second<<<1, 32>>>(out);
  else first<<<1, 32>>>(out);
  cudaFree(out);
}
