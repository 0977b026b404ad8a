#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <cuda_runtime.h>

inline void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline int blocksFor(int count, int perBlock) { return (count + perBlock - 1) / perBlock; }

template <typename T> class Buffer {
public:
  explicit Buffer(size_t count) : count(count) { check(cudaMalloc(&memory, count * sizeof(T))); }
  explicit Buffer(const std::vector<T> &host) : Buffer(host.size()) {
    check(cudaMemcpy(memory, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(memory); }

  T *get() const { return memory; }
  void clear() { check(cudaMemset(memory, 0, count * sizeof(T))); }
  std::vector<T> download() const {
    std::vector<T> host(count);
    check(cudaMemcpy(host.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

private:
  T *memory = nullptr;
  size_t count;
};

struct Plus {
  template <typename T> __device__ T operator()(T a, T b) const { return a + b; }
};
struct Larger {
  template <typename T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};

// Gives every thread the block's result.
template <int Threads, typename T, typename Op> __device__ T blockReduce(T value, Op op) {
  __shared__ T perWarp[Threads / 32];
  for (int step = 16; step > 0; step /= 2)
    value = op(value, __shfl_xor_sync(0xffffffff, value, step));
  __syncthreads();
  if (threadIdx.x % 32 == 0) perWarp[threadIdx.x / 32] = value;
  __syncthreads();
  value = perWarp[0];
  for (int warp = 1; warp < Threads / 32; ++warp) value = op(value, perWarp[warp]);
  return value;
}
