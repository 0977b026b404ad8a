#include "common.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename T, int Threads> __global__ void softmaxRows(const T *in, T *out, int cols) {
  in += size_t(blockIdx.x) * cols;
  out += size_t(blockIdx.x) * cols;
  float peak = -INFINITY, total = 0;
  for (int c = threadIdx.x; c < cols; c += Threads) peak = fmaxf(peak, float(in[c]));
  peak = blockReduce<Threads>(peak, Larger());
  for (int c = threadIdx.x; c < cols; c += Threads) total += expf(float(in[c]) - peak);
  total = blockReduce<Threads>(total, Plus());
  for (int c = threadIdx.x; c < cols; c += Threads) out[c] = T(expf(float(in[c]) - peak) / total);
}

template <typename T, int Threads = 32> void softmax(const T *in, T *out, int rows, int cols) {
  if constexpr (Threads < 1024)
    if (cols > Threads) return softmax<T, Threads * 2>(in, out, rows, cols);
  softmaxRows<T, Threads><<<rows, Threads>>>(in, out, cols);
}

template void softmax(const float *, float *, int, int);
template void softmax(const __half *, __half *, int, int);
template void softmax(const __nv_bfloat16 *, __nv_bfloat16 *, int, int);
