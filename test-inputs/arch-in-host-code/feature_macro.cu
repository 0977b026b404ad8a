// A feature macro that is derived from __CUDA_ARCH__ guards a launch.
// message: 'HAS_REDUCE' depends on it
#if __CUDA_ARCH__ >= 800
 #define HAS_REDUCE
#endif

__global__ void total(unsigned* x) {
#ifdef HAS_REDUCE
  x[threadIdx.x] = __reduce_add_sync(0xffffffff, x[threadIdx.x]);
#endif
}

void run(unsigned* x) {
#if BUG
 #ifdef HAS_REDUCE  // expect: cuda-arch-in-host-code
  total<<<1, 32>>>(x);
 #endif
#else
 #if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  total<<<1, 32>>>(x);
 #endif
#endif  // BUG
}
