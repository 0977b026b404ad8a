// The right factor is stored as n x k, so its leading dimension is at least n.
// message: needs 'ldb' to be at least 64, but it is 16
#include <cublas_v2.h>

void multiply(cublasHandle_t blas, const __half* a, const __half* b, float* c) {
  const int m = 32, n = 64, k = 16;
  const float one = 1, zero = 0;
#if BUG
  const int ldb = k;
#else
  const int ldb = n;
#endif  // BUG
  cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, a, CUDA_R_16F, m, b, CUDA_R_16F, ldb,  // expect: cuda-library-argument
               &zero, c, CUDA_R_32F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
