// The kernel pointer and the block size are chosen by different thresholds, so 256 threads can run the 128-slot instance.
template <int Slots>
__global__ void mirror(float* rows, int width) {
  __shared__ float s[Slots];  // expect: cuda-shared-size-mismatch
  const int t = threadIdx.x;
  s[t] = t < width ? rows[blockIdx.x * width + t] : 0.f;  // expect: cuda-shared-size-mismatch
  __syncthreads();
  if (t < width) rows[blockIdx.x * width + t] = s[width - 1 - t];  // expect: cuda-shared-size-mismatch
}

void mirrorRows(float* rows, int count, int width) {
  if (width < 1 || width > 256) return;
  void (*kernel)(float*, int) = width > 128 ? mirror<256> : mirror<128>;  // expect: cuda-shared-size-mismatch
#if BUG
  const int threads = width >= 128 ? 256 : 128;  // expect: cuda-shared-size-mismatch
#else
  const int threads = width > 128 ? 256 : 128;
#endif  // BUG
  kernel<<<count, threads>>>(rows, width);  // expect: cuda-shared-size-mismatch
}
