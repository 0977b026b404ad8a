#pragma once

struct Weights {
  float tap[TAPS];
};

Weights movingAverage();

// `in` holds n + TAPS - 1 values and `out` holds n, both on the device.
void filter(const Weights &weights, const float *in, float *out, int n);
