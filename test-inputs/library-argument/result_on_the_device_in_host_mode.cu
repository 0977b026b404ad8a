// A dot product goes to device memory while the pointer mode is still the host's.
// message: writes 'result' on the host, but 'total' is in device memory
#include <cublas_v2.h>

void dot(const float* x, const float* y, int n) {
  float* total;
  cudaMalloc(&total, sizeof(float));
  cublasHandle_t blas;
  cublasCreate(&blas);
#if BUG
#else
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
#endif  // BUG
  cublasSdot(blas, n, x, 1, y, 1, total);  // expect: cuda-library-argument
  cublasDestroy(blas);
  cudaFree(total);
}
