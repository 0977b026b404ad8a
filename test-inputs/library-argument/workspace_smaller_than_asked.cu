// The workspace has only a quarter of the bytes that the library asks for.
#include <cusparse.h>

void multiply(cusparseHandle_t sparse, cusparseSpMatDescr_t a, cusparseDnVecDescr_t x, cusparseDnVecDescr_t y) {
  const float one = 1;
  const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  size_t bytes;
  cusparseSpMV_bufferSize(sparse, plain, &one, a, x, &one, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  void* scratch;
#if BUG
  cudaMalloc(&scratch, bytes / sizeof(float));
#else
  cudaMalloc(&scratch, bytes);
#endif  // BUG
  cusparseSpMV(sparse, plain, &one, a, x, &one, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, scratch);  // expect: cuda-library-argument
  cudaFree(scratch);
}
