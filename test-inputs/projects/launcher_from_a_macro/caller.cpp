#include "launchers.h"
#define REAL float

void run(float* data) {
#if BUG
  JOIN(mirror_, REAL)(data, 256);
#else
  JOIN(mirror_, REAL)(data, 128);
#endif  // BUG
}
