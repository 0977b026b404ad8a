// Every thread compares and then stores, with nothing to keep others out in between.
__global__ void largest(const int* x, int* best) {
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x];
#if BUG
  if (value > *best) *best = value;  // expect: cuda-data-race
#else
  atomicMax(best, value);
#endif  // BUG
}

void findLargest(const int* x, int* best) { largest<<<4, 64>>>(x, best); }
