// The handle is not given the captured stream, so its work runs at once.
// message: is not captured
#include <cublas_v2.h>

__global__ void fill(float* x) { x[threadIdx.x] = 1; }

int main() {
  float *x, *y;
  cudaMalloc(&x, 32 * sizeof(float));
  cudaMalloc(&y, 32 * sizeof(float));
  cublasHandle_t blas;
  cublasCreate(&blas);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
#if BUG
#else
  cublasSetStream(blas, stream);
#endif  // BUG
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(x);
  cublasScopy(blas, 32, x, 1, y, 1);  // expect: cuda-graph-capture
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
}
