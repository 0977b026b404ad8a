// On the host the undefined macro counts as 0, so the fallback for old GPUs always runs.
// message: always taken
__global__ void fill(int* x, int value) { x[threadIdx.x] = value; }

int run(int* x, int major) {
#if BUG
 #if __CUDA_ARCH__ < 700  // expect: cuda-arch-in-host-code
  return -1;
 #endif
#else
 #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  #error "needs sm_70"
 #endif
  if (major < 7) return -1;
#endif  // BUG
  fill<<<1, 32>>>(x, major);
  return 0;
}
