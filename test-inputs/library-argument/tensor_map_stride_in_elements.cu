// A tensor map's strides are in bytes.
// message: a multiple of 16, but it is 100
#include <cuda.h>

CUtensorMap describe(float* matrix) {
  const cuuint64_t sizes[] = {100, 64};
#if BUG
  const cuuint64_t strides[] = {100};
#else
  const cuuint64_t strides[] = {100 * sizeof(float)};
#endif  // BUG
  const cuuint32_t box[] = {32, 8}, steps[] = {1, 1};
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, matrix, sizes, strides, box, steps,  // expect: cuda-library-argument
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}
