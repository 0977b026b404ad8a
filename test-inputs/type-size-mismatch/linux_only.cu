// With Windows left out, long may be 64 bits, but long double is still a fault.
// options: '--config={CheckOptions: {cuda-type-size-mismatch.Platforms: linux}}'
#if BUG
__global__ void scale(unsigned long* x, long double by) {  // expect: cuda-type-size-mismatch
#else
__global__ void scale(unsigned long* x, double by) {
#endif  // BUG
  x[threadIdx.x] = (x[threadIdx.x] >> 32) * by;
}
