// The box is followed through the pointer that the runtime gives for the driver's function.
// message: 512 of the bytes
#include <cstdint>
#include <cuda.h>
#include <cuda/barrier>

namespace cde = cuda::device::experimental;

__global__ void fetch(const __grid_constant__ CUtensorMap map, float* out) {
  __shared__ alignas(128) float tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  init(&full, 1);
  cde::cp_async_bulk_tensor_1d_global_to_shared(tile, &map, 0, full);
#if BUG
  full.wait(cuda::device::barrier_arrive_tx(full, 1, 2 * sizeof(tile)));  // expect: cuda-barrier-deadlock
#else
  full.wait(cuda::device::barrier_arrive_tx(full, 1, sizeof(tile)));
#endif  // BUG
  *out = tile[127];
}

void run(float* in, float* out) {
  void* encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
  CUtensorMap map;
  const cuuint64_t size = 4096, stride = 0;
  const cuuint32_t box = 128, step = 1;
  reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1, in, &size, &stride, &box, &step, CU_TENSOR_MAP_INTERLEAVE_NONE,
      CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  fetch<<<1, 1>>>(map, out);
}
