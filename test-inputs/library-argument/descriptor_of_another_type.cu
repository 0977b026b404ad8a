// The descriptor says doubles, and the buffer holds floats.
#include "network.h"

void scale(cudnnHandle_t dnn, const void* factor) {
  float* y;
  cudaMalloc(&y, 2 * 3 * 8 * 8 * sizeof(float));
  cudaMemset(y, 0, 2 * 3 * 8 * 8 * sizeof(float));
  cudnnTensorDescriptor_t shape;
  cudnnCreateTensorDescriptor(&shape);
#if BUG
  cudnnSetTensor4dDescriptor(shape, 0, CUDNN_DATA_DOUBLE, 2, 3, 8, 8);
#else
  cudnnSetTensor4dDescriptor(shape, 0, CUDNN_DATA_FLOAT, 2, 3, 8, 8);
#endif  // BUG
  cudnnScaleTensor(dnn, shape, y, factor);  // expect: cuda-library-argument
  cudaFree(y);
}
