// A stride of two needs a buffer of nearly twice the length, whatever that is.
#include <cublas_v2.h>

void halveEveryOther(cublasHandle_t blas, int n) {
  const float half = 0.5f;
  float* x;
#if BUG
  cudaMalloc(&x, n * sizeof(float));
#else
  cudaMalloc(&x, 2 * n * sizeof(float));
#endif  // BUG
  cudaMemset(x, 0, n * sizeof(float));
  cublasSscal(blas, n, &half, x, 2);  // expect: cuda-library-argument
  cudaFree(x);
}
