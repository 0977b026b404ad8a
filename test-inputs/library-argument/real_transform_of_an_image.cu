// A real transform halves the last axis, not the first.
// message: the first 1,088 elements
#include <cufft.h>

void transform(float* image) {
  const int height = 64, width = 32;
  cufftComplex* spectrum;
#if BUG
  cudaMalloc(&spectrum, (height / 2 + 1) * width * sizeof(cufftComplex));
#else
  cudaMalloc(&spectrum, height * (width / 2 + 1) * sizeof(cufftComplex));
#endif  // BUG
  cufftHandle plan;
  cufftPlan2d(&plan, height, width, CUFFT_R2C);
  cufftExecR2C(plan, image, spectrum);  // expect: cuda-library-argument
  cufftDestroy(plan);
  cudaFree(spectrum);
}
