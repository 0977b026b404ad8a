// The operand's address goes through an integer, a union and its bit-fields.
// flags: -std=c++17 -arch=sm_90a
#include "hopper.cuh"

union Descriptor {
  uint64_t whole;
  uint32_t halves[2];
  struct {
    uint16_t start : 14, : 2, leading : 14, : 2, stride : 14, : 2;
  } fields;
};

__device__ uint64_t describe(const char* tile, int skipped) {
  Descriptor made = {0};
  made.fields.start = static_cast<uint16_t>(shared(tile) >> 4);
  made.fields.leading = 8;
  made.fields.stride = 16;
  made.halves[0] += skipped / 16;
  return made.whole;
}

__global__ void product(const char* in, float* out) {
  extern __shared__ char pool[];
  __shared__ uint64_t full;
  char* tile = reinterpret_cast<char*>((reinterpret_cast<uintptr_t>(pool) + 1023) & ~uintptr_t{1023});
  if (threadIdx.x == 0) {
    init(&full, 1);
    expect(&full, 2304);
    load(tile, in, 2304, &full);
  }
  __syncthreads();
#if BUG
#else
  wait(&full, 0);
#endif  // BUG
  float d[4] = {};
  asm volatile("wgmma.fence.sync.aligned;");
  multiply(d, describe(tile, 0), describe(tile, 2048));  // expect: cuda-async-hazard
  asm volatile("wgmma.commit_group.sync.aligned;");
  asm volatile("wgmma.wait_group.sync.aligned 0;");
  out[threadIdx.x] = d[0];
}

void run(const char* in, float* out) { product<<<1, 128, 4096>>>(in, out); }
