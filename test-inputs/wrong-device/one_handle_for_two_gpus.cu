// A cuBLAS handle stays with the GPU that it was created on.
#include <cublas_v2.h>

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  cudaSetDevice(1);
#if BUG
#else
  cublasCreate(&blas);
#endif  // BUG
  float* x;
  cudaMalloc(&x, 32 * sizeof(float));
  cudaMemset(x, 0, 32 * sizeof(float));
  const float two = 2;
  cublasSscal(blas, 32, &two, x, 1);  // expect: cuda-wrong-device
}
