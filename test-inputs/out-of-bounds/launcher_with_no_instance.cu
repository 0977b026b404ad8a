// A template that nothing instantiates rounds its grid up for a kernel with no guard.
// message: nothing instantiates this template
// gap: no-instance
template <typename T>
__global__ void clear(T* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
#else
  if (i < n)
#endif  // BUG
  x[i] = 0;  // expect: cuda-out-of-bounds
}

template <typename T, int Threads>
T* zeros(int n) {
  T* x;
  cudaMalloc(&x, n * sizeof(T));
  clear<<<(n + Threads - 1) / Threads, Threads>>>(x, n);
  return x;
}
