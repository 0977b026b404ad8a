#include "common.cuh"

#include <algorithm>
#include <numeric>

constexpr int kRadius = 8, kThreads = 256;
__constant__ float taps[2 * kRadius + 1];

__global__ void convolve(const float *in, float *out, int n) {
  __shared__ float window[kThreads + 2 * kRadius];
  const int first = blockIdx.x * kThreads;
  for (int k = threadIdx.x; k < kThreads + 2 * kRadius; k += kThreads)
    window[k] = in[min(max(first + k - kRadius, 0), n - 1)];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += taps[k] * window[threadIdx.x + k];
  if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}

std::vector<float> smooth(const std::vector<float> &signal, const float *weights) {
  check(cudaMemcpyToSymbol(taps, weights, sizeof(taps)));
  Buffer<float> in(signal), out(signal.size());
  convolve<<<blocksFor(signal.size(), kThreads), kThreads>>>(in.get(), out.get(), signal.size());
  return out.download();
}
