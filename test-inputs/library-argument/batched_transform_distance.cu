// The signals of a batch are told to lie twice as far apart as they do.
#include <cufft.h>

void transform(cufftComplex* out) {
  int n[] = {128};
  cufftComplex* in;
  cudaMalloc(&in, 5 * 128 * sizeof(cufftComplex));
  cudaMemset(in, 0, 5 * 128 * sizeof(cufftComplex));
  cufftHandle plan;
#if BUG
  cufftPlanMany(&plan, 1, n, n, 1, 256, n, 1, 128, CUFFT_C2C, 5);
#else
  cufftPlanMany(&plan, 1, n, n, 1, 128, n, 1, 128, CUFFT_C2C, 5);
#endif  // BUG
  cufftExecC2C(plan, in, out, CUFFT_FORWARD);  // expect: cuda-library-argument
  cufftDestroy(plan);
  cudaFree(in);
}
