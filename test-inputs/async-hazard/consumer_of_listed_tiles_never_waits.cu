// Data says which tiles a block takes. A consumer with no wait must not keep the producer from running.
// gap: synchronisation
#include "hopper.cuh"

__global__ void total(const int* tiles, const float* in, float* out) {
  __shared__ alignas(16) float ring[3][32];
  __shared__ uint64_t full[3], empty[3];
  if (threadIdx.x < 3) {
    init(&full[threadIdx.x], 1);
    init(&empty[threadIdx.x], 32);
  }
  __syncthreads();
  int stage = 0, phase = 0;
  if (threadIdx.x < 32) {
    for (int i = 0; tiles[i] >= 0; ++i)
      for (int k = 0; k < 20; ++k, ++stage) {
        if (stage == 3) stage = 0, phase ^= 1;
#if BUG
#else
        wait(&full[stage], phase);
#endif  // BUG
        out[threadIdx.x] += ring[stage][threadIdx.x];  // expect: cuda-async-hazard | cuda-data-race
        arrive(&empty[stage]);
      }
  } else if (threadIdx.x == 32) {
    for (int i = 0; tiles[i] >= 0; ++i)
      for (int k = 0; k < 20; ++k, ++stage) {
        if (stage == 3) stage = 0, phase ^= 1;
        wait(&empty[stage], phase ^ 1);
        expect(&full[stage], sizeof(ring[0]));
        load(ring[stage], in + (tiles[i] * 20 + k) * 32, sizeof(ring[0]), &full[stage]);  // expect: cuda-async-hazard | cuda-data-race
      }
  }
}

void run(const int* tiles, const float* in, float* out) { total<<<1, 64>>>(tiles, in, out); }
