// A copy whose box is not known still writes where it starts.
// gap: tensor-map
#include "hopper.cuh"

__global__ void fetch(const __grid_constant__ CUtensorMap map, float* out) {
  __shared__ alignas(128) float tile[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    init(&full, 1);
    expect(&full, sizeof(tile));
    loadBox(tile, &map, 0, &full);
  }
  __syncthreads();
#if BUG
#else
  wait(&full, 0);
#endif  // BUG
  out[threadIdx.x] = tile[threadIdx.x];  // expect: cuda-async-hazard
}

void run(const CUtensorMap& map, float* out) { fetch<<<1, 128>>>(map, out); }
