// A gather receives the count from each rank.
// message: the first 512 elements of 'all'
#include "network.h"

int main() {
  ncclComm_t ranks[2];
  ncclCommInitAll(ranks, 2, nullptr);
  for (int rank = 0; rank < 2; ++rank) {
    cudaSetDevice(rank);
    float *own, *all;
    cudaMalloc(&own, 256 * sizeof(float));
    cudaMemset(own, 0, 256 * sizeof(float));
#if BUG
    cudaMalloc(&all, 256 * sizeof(float));
#else
    cudaMalloc(&all, 512 * sizeof(float));
#endif  // BUG
    ncclAllGather(own, all, 256, ncclFloat, ranks[rank], 0);  // expect: cuda-library-argument
    cudaFree(own);
    cudaFree(all);
  }
}
