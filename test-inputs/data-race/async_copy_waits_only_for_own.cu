// Each thread waits for its own asynchronous copy and then reads another thread's slot.
#include <cuda_pipeline_primitives.h>

__global__ void reverse(const int* in, int* out) {
  __shared__ int s[128];
  __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], sizeof(int));  // expect: cuda-data-race
  __pipeline_commit();
  __pipeline_wait_prior(0);
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[threadIdx.x] = s[127 - threadIdx.x];  // expect: cuda-data-race
}

int main() {
  int* in;
  cudaMalloc(&in, 128 * sizeof(int));
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  cudaMemset(in, 0, 128 * sizeof(int));
  reverse<<<1, 128>>>(in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
