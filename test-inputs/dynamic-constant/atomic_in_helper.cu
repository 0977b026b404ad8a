// A helper counts with an atomic on constant memory.
#if BUG
__constant__ int hits[4];
#else
__device__ int hits[4];
#endif  // BUG

__device__ void record(int bin) { atomicAdd(hits + bin, 1); }  // expect: cuda-dynamic-constant
__global__ void count() { record(threadIdx.x % 4); }
