// A plan is destroyed between its two uses.
#include <cufft.h>

void roundTrip(cufftComplex* x, int n) {
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_C2C, 1);
  cufftExecC2C(plan, x, x, CUFFT_FORWARD);
#if BUG
  cufftDestroy(plan);
#else
#endif  // BUG
  cufftExecC2C(plan, x, x, CUFFT_INVERSE);  // expect: cuda-allocation-lifetime
}
