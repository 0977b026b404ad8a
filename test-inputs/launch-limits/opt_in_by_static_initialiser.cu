// A static local's initialiser runs at the first call, and its value stays.
__global__ void fill(char* out) {
  extern __shared__ char pool[];
  pool[threadIdx.x] = 1;
  out[threadIdx.x] = pool[threadIdx.x];
}

static int prepare() {
#if BUG
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
#else
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 72 * 1024);
#endif  // BUG
  return 72 * 1024;
}

void run(char* out) {
  static int bytes = prepare();
  fill<<<1, 32, bytes>>>(out);  // expect: cuda-launch-limits
}
