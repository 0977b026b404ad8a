// A thread's own pipeline moves on when it waits.
#include <cuda/pipeline>

__global__ void total(const float* in, float* out) {
  __shared__ float stage[64];
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < 8; ++k) {
    cuda::memcpy_async(&stage[threadIdx.x], &in[k * 64 + threadIdx.x], sizeof(float), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncthreads();
    out[threadIdx.x] += stage[63 - threadIdx.x];
    __syncthreads();
  }
}

void run(const float* in, float* out) { total<<<1, 64>>>(in, out); }
