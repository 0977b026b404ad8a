// The par_nosync policy returns before the work is done.
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

int main() {
  int* x;
  cudaMallocManaged(&x, 100 * sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
#if BUG
  thrust::fill(thrust::cuda::par_nosync.on(stream), x, x + 100, 7);
#else
  thrust::fill(thrust::cuda::par.on(stream), x, x + 100, 7);
#endif  // BUG
  return x[99];  // expect: cuda-missing-sync
}
