// Blackwell's tensor cores arrive at a barrier in a way that is not modelled.
// flags: -std=c++17 -arch=sm_100a
// gap: inline-ptx synchronisation
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__device__ uint32_t shared(const void *p) { return __cvta_generic_to_shared(p); }
__device__ uint64_t descriptor(const void *p) { return (shared(p) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32; }

__global__ void multiply(int *data) {
  __shared__ alignas(128) int tile[1024];
  __shared__ uint64_t done;
  __shared__ uint32_t columns;
  if (threadIdx.x < 32)
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(shared(&columns)));
  if (threadIdx.x == 0) ptx::mbarrier_init(&done, 1);
  for (int k = 0; k < 2; ++k) {
    tile[threadIdx.x] = data[k * 128 + threadIdx.x];
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 0) {
      asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %1, %2, 1;" ::"r"(columns), "l"(descriptor(tile)), "r"(0));
      asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(shared(&done)));
    }
    while (!ptx::mbarrier_try_wait_parity(&done, k)) {}
  }
  int sum;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(sum) : "r"(columns));
  data[256 + threadIdx.x] = sum;
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  multiply<<<1, 128>>>(data);
  cudaFree(data);
}
