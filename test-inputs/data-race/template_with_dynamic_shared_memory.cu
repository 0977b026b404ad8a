// Each guessed instance gives the extern array another type.
// message: the others that were tried fail too
// gap: no-instance
template <typename T, int Threads>
__global__ void total(T* x) {
  extern __shared__ T partial[];
  partial[threadIdx.x] = x[threadIdx.x];
#if BUG
#else
  __syncthreads();
#endif  // BUG
  if (threadIdx.x == 0) x[0] = partial[0] + partial[1];  // expect: cuda-data-race
}
