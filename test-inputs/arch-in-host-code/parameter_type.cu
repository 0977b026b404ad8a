// A typedef that depends on the target is a kernel's parameter, not only its working type.
// message: the type of kernel 'halve'
#if __CUDA_ARCH__ >= 600
typedef double Real;
#else
typedef float Real;
#endif

#if BUG
__global__ void halve(float* x, Real by) {  // expect: cuda-arch-in-host-code
#else
__global__ void halve(float* x, float by) {
#endif  // BUG
  const Real wide = x[threadIdx.x];
  x[threadIdx.x] = wide * by;
}
void run(float* x) { halve<<<1, 32>>>(x, 0.5f); }
