// The fragment of A is loaded again while the last multiplication may still read it.
// message: writes the operand 'a' while the wgmma
// flags: -std=c++17 -arch=sm_90a
#include <cstdint>

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }
__device__ uint64_t descriptor(const void *p) { return (shared(p) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32; }

__global__ void accumulate(int *data) {
  __shared__ alignas(128) int tile[128];
  tile[threadIdx.x] = data[threadIdx.x];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  float acc[4] = {};
  uint32_t a[4];
  for (int k = 0; k < 4; ++k) {
    for (int j = 0; j < 4; ++j) a[j] = data[(k * 4 + j) * 128 + threadIdx.x];  // expect: cuda-async-hazard
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1, 0;"
                 : "+f"(acc[0]), "+f"(acc[1]), "+f"(acc[2]), "+f"(acc[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor(tile)));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#if BUG
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
#else
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#endif  // BUG
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  data[2048 + threadIdx.x] = acc[0];
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  accumulate<<<1, 128>>>(data);
  cudaFree(data);
}
