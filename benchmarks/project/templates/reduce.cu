#include "common.cuh"

template <typename T, typename Op, int Threads>
__global__ void reducePart(const T *in, T *partials, int n, T start) {
  T value = start;
  for (int i = blockIdx.x * Threads + threadIdx.x; i < n; i += gridDim.x * Threads)
    value = Op()(value, in[i]);
  value = blockReduce<Threads>(value, Op());
  if (threadIdx.x == 0) partials[blockIdx.x] = value;
}

template <typename T, typename Op> T reduce(const std::vector<T> &values, T start) {
  Buffer<T> in(values), partials(128), result(1);
  reducePart<T, Op, 512><<<128, 512>>>(in.get(), partials.get(), values.size(), start);
  reducePart<T, Op, 128><<<1, 128>>>(partials.get(), result.get(), 128, start);
  return result.download()[0];
}

#define FOR_TYPE(T)                                       \
  template T reduce<T, Plus>(const std::vector<T> &, T); \
  template T reduce<T, Larger>(const std::vector<T> &, T);
FOR_TYPE(int)
FOR_TYPE(unsigned)
FOR_TYPE(long long)
FOR_TYPE(float)
FOR_TYPE(double)
