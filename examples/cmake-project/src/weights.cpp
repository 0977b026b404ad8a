#include <filter.h>

Weights movingAverage() {
  Weights weights;
  for (float &tap : weights.tap)
    tap = 1.0f / TAPS;
  return weights;
}
