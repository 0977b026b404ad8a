#pragma once
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define LAUNCHER(type) \
  void JOIN(mirror_, type)(type* data, int threads) { mirror<type><<<1, threads>>>(data); }

void mirror_float(float* data, int threads);
