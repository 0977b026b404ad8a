// Groups of 12 lanes are given as the shuffle's width, which must be a power of two.
template <int Width>
__device__ float groupLeader(float v) {
  return __shfl_sync(0xffffffffu, v, 0, Width);  // expect: cuda-warp-mask
}

__global__ void subtractLeader(float* x) {
#if BUG
  x[threadIdx.x] -= groupLeader<12>(x[threadIdx.x]);  // expect: cuda-warp-mask
#else
  x[threadIdx.x] -= groupLeader<16>(x[threadIdx.x]);
#endif  // BUG
}
