// The whole kernel is under the guard, so the host pass does not know it.
// message: host code uses 'mark'
#if BUG
 #if __CUDA_ARCH__ >= 700
__global__ void mark(int* x) { x[threadIdx.x] = 1; }
 #endif
#else
__global__ void mark(int* x) {
 #if __CUDA_ARCH__ >= 700
  x[threadIdx.x] = 1;
 #endif
}
#endif  // BUG

void run(int* x) { mark<<<1, 32>>>(x); }  // expect: cuda-arch-in-host-code
