// The kernel stores 16-bit levels, which the host copies into an array of int and reads.
#include <cstdio>

__global__ void quantise(short* levels) { levels[threadIdx.x] = threadIdx.x / 4; }  // expect: cuda-type-size-mismatch

int main() {
  short* levels;
  cudaMalloc(&levels, 64 * sizeof(short));
  quantise<<<1, 64>>>(levels);  // expect: cuda-type-size-mismatch
#if BUG
  int host[64] = {};  // expect: cuda-type-size-mismatch
#else
  short host[64] = {};
#endif  // BUG
  cudaMemcpy(host, levels, 64 * sizeof(short), cudaMemcpyDeviceToHost);  // expect: cuda-type-size-mismatch | cuda-byte-count
  for (int i = 0; i < 64; ++i) std::printf("%d\n", host[i]);  // expect: cuda-type-size-mismatch
  cudaFree(levels);
}
