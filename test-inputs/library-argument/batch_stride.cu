// The results of a batch lie further apart than their buffer allows.
#include <cublas_v2.h>

void multiplyAll(cublasHandle_t blas, const float* a, const float* b) {
  const int m = 8, n = 4, k = 16, batch = 10;
  const float one = 1, zero = 0;
  float* c;
  cudaMalloc(&c, batch * m * n * sizeof(float));
#if BUG
  const long long stride = m * k;
#else
  const long long stride = m * n;
#endif  // BUG
  cublasSgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, m * k, b, k, k * n,  // expect: cuda-library-argument
                            &zero, c, m, stride, batch);
  cudaFree(c);
}
