// A constant that is made from __CUDA_ARCH__ decides a launch, with no directive near it.
// message: never launches 'fast'
#if __CUDA_ARCH__ >= 800
constexpr bool kAmpere = true;
#else
constexpr bool kAmpere = false;
#endif

__global__ void fast(int* x) { x[threadIdx.x] = kAmpere; }

void run(int* x, int major) {
#if BUG
  if (kAmpere) fast<<<1, 32>>>(x);  // expect: cuda-arch-in-host-code
#else
  if (major >= 8) fast<<<1, 32>>>(x);
#endif  // BUG
}
