// The accumulator is scaled between two multiplications, with no new fence.
// message: with no wgmma.fence since it was written
// flags: -std=c++17 -arch=sm_90a
#include <cstdint>

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }
__device__ uint64_t descriptor(const void *p) { return (shared(p) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32; }

__global__ void twice(int *data) {
  __shared__ alignas(128) int tile[1024];
  for (int i = threadIdx.x; i < 1024; i += 128) tile[i] = data[i];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  float acc[4] = {};
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  for (int k = 0; k < 2; ++k) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"  // expect: cuda-async-hazard
                 : "+f"(acc[0]), "+f"(acc[1]), "+f"(acc[2]), "+f"(acc[3]) : "l"(descriptor(tile)));
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    for (float &sum : acc) sum *= 0.5f;
#if BUG
#else
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#endif  // BUG
  }
  data[1024 + threadIdx.x] = acc[0];
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  twice<<<1, 128>>>(data);
  cudaFree(data);
}
