// cuMemsetD32 counts words, not bytes.
#include <cuda.h>

void clear(size_t n) {
  CUdeviceptr x;
  cuMemAlloc(&x, n * sizeof(int));
#if BUG
  cuMemsetD32(x, 0, n * sizeof(int));  // expect: cuda-byte-count
#else
  cuMemsetD32(x, 0, n);
#endif  // BUG
  cuMemFree(x);
}
