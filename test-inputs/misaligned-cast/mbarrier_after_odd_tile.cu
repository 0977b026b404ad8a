// A barrier is carved out of dynamic shared memory after 33 floats.
// message: needs 8-byte alignment
#include <cuda/ptx>
#include <cstdint>
namespace ptx = cuda::ptx;

__global__ void carve(int *data) {
  extern __shared__ __align__(16) float tile[];
#if BUG
  uint64_t *bar = reinterpret_cast<uint64_t *>(tile + 33);
#else
  uint64_t *bar = reinterpret_cast<uint64_t *>(tile + 34);
#endif  // BUG
  if (threadIdx.x == 0) ptx::mbarrier_init(bar, 32);  // expect: cuda-misaligned-cast
  __syncthreads();
  ptx::mbarrier_arrive(bar);
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  carve<<<1, 32, 256>>>(data);
  cudaFree(data);
}
