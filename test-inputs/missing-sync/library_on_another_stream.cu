// The handle works on the default stream, which a non-blocking one does not order.
#include <cublas_v2.h>

__global__ void fill(float* x) { x[threadIdx.x] = 1; }

int main() {
  float *x, sum;
  cudaMalloc(&x, 32 * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasHandle_t blas;
  cublasCreate(&blas);
#if BUG
#else
  cublasSetStream(blas, stream);
#endif  // BUG
  fill<<<1, 32, 0, stream>>>(x);
  cublasSasum(blas, 32, x, 1, &sum);  // expect: cuda-missing-sync
  return sum != 32;
}
