// A loop that waits for copies runs in full, even if it has lost its commit.
#include <cuda_pipeline.h>

constexpr int Stages = 3, Threads = 1024, Each = 2, Steps = 8;

__device__ void fetch(float* stage, const float* from) {
  for (int i = threadIdx.x; i < Threads * Each; i += Threads)
    __pipeline_memcpy_async(stage + i, from + i, sizeof(float));
}

__global__ void sum_tiles(const float* in, float* out, int tiles) {
  __shared__ float ring[Stages][Threads * Each];
  for (int stage = 0; stage < Stages - 1; ++stage) {
    fetch(ring[stage], in);
    __pipeline_commit();
  }
  __pipeline_wait_prior(Stages - 2);
  __syncthreads();
  int read = 0, write = Stages - 1, current = 0;
  float sum = 0;
  for (int left = tiles; left > 0;) {
    for (int step = 0; step < Steps; ++step) {
      if (step == Steps - 1) {
        current = read;
        __pipeline_wait_prior(Stages - 2);
        __syncthreads();
      }
      const float* row = ring[current] + threadIdx.x;
      for (int i = 0; i < 128; i += 4)
        sum += row[i] * row[i + 1] + row[i + 2] * row[i + 3];  // expect: cuda-data-race
      if (step == 0) {
        fetch(ring[write], in);
#if BUG
#else
        __pipeline_commit();
#endif  // BUG
        --left;
        write = read;
        read = read == Stages - 1 ? 0 : read + 1;
      }
    }
  }
  out[threadIdx.x] = sum;
}

void run(const float* in, float* out) { sum_tiles<<<1, Threads>>>(in, out, 3); }
