// The forward plan is used for the inverse transform.
// message: another type of transform
#include <cufft.h>

void roundTrip(float* signal, cufftComplex* spectrum, int n) {
  cufftHandle forward, inverse;
  cufftPlan1d(&forward, n, CUFFT_R2C, 1);
  cufftPlan1d(&inverse, n, CUFFT_C2R, 1);
  cufftExecR2C(forward, signal, spectrum);
#if BUG
  cufftExecC2R(forward, spectrum, signal);  // expect: cuda-library-argument
#else
  cufftExecC2R(inverse, spectrum, signal);
#endif  // BUG
  cufftDestroy(forward);
  cufftDestroy(inverse);
}
