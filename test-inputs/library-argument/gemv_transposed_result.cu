// A transposed product has as many results as the matrix has columns.
// message: writes the first 96 elements of 'y', but it has 40
#include <cublas_v2.h>

int main() {
  const int rows = 40, columns = 96;
  const double one = 1, zero = 0;
  double *a, *x, *y;
  cudaMalloc(&a, rows * columns * sizeof(double));
  cudaMalloc(&x, rows * sizeof(double));
#if BUG
  cudaMalloc(&y, rows * sizeof(double));
#else
  cudaMalloc(&y, columns * sizeof(double));
#endif  // BUG
  cudaMemset(a, 0, rows * columns * sizeof(double));
  cudaMemset(x, 0, rows * sizeof(double));
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasDgemv(blas, CUBLAS_OP_T, rows, columns, &one, a, rows, x, 1, &zero, y, 1);  // expect: cuda-library-argument
  cublasDestroy(blas);
}
