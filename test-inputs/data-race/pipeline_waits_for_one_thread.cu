// A thread's own pipeline waits for its own copy, not for the one that its neighbour started.
#include <cuda/pipeline>

__global__ void mirror(const float4* in, float4* out) {
  __shared__ float4 stage[64];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&stage[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<16>(16), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[threadIdx.x] = stage[63 - threadIdx.x];  // expect: cuda-data-race
  pipe.consumer_release();
}

void mirrorAll(const float4* in, float4* out) { mirror<<<1, 64>>>(in, out); }
