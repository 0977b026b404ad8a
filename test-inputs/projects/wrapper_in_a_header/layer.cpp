#include "columns.h"

void backward(const float* in, int rows, float* sums) {
#if BUG
  columnSums(dim3(2, 4), dim3(128), in, rows, sums);
#else
  columnSums(dim3(2), dim3(128), in, rows, sums);
#endif  // BUG
}
