// The pointer mode is not set back before a factor on the stack is passed.
#include <cublas_v2.h>

void normalise(cublasHandle_t blas, float* x, int n, float* norm) {
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSnrm2(blas, n, x, 1, norm);
#if BUG
#else
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
#endif  // BUG
  const float two = 2;
  cublasSscal(blas, n, &two, x, 1);  // expect: cuda-library-argument
}
