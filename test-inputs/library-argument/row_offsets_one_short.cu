// A CSR matrix has one more offset than it has rows.
// message: the first 101 elements of 'offsets'
#include <cusparse.h>

void multiply(cusparseHandle_t sparse, int* columns, float* values, float* x, float* y, void* scratch) {
  const int rows = 100;
  const float one = 1, zero = 0;
  int* offsets;
#if BUG
  cudaMalloc(&offsets, rows * sizeof(int));
#else
  cudaMalloc(&offsets, (rows + 1) * sizeof(int));
#endif  // BUG
#if BUG
  cudaMemset(offsets, 0, rows * sizeof(int));
#else
  cudaMemset(offsets, 0, (rows + 1) * sizeof(int));
#endif  // BUG
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t in, out;
  cusparseCreateCsr(&a, rows, 50, 400, offsets, columns, values, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&in, 50, x, CUDA_R_32F);
  cusparseCreateDnVec(&out, rows, y, CUDA_R_32F);
  cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, in, &zero, out, CUDA_R_32F,  // expect: cuda-library-argument
               CUSPARSE_SPMV_ALG_DEFAULT, scratch);
  cudaFree(offsets);
}
