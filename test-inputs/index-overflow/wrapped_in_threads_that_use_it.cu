// The first warp's offset wraps, which matters only if that warp goes on to use it.
__global__ void helpers(char* out) {
  const unsigned helper = threadIdx.x - 32;
  char* own = out + helper / 4 * 64;  // expect: cuda-index-overflow
#if BUG
  *own = 1;
#else
  if (threadIdx.x >= 32) *own = 1;
#endif  // BUG
}

void run(char* out) { helpers<<<1, 64>>>(out); }
