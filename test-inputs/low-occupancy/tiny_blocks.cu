// Blocks of 16 threads run into the limit on blocks long before that on threads.
// message: holds 32 of these blocks, 512 of its 2,048 threads; its limit on blocks binds
__global__ void scale(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

void scaleAll(float* x, int n) {
#if BUG
  const int threads = 16;
#else
  const int threads = 128;
#endif  // BUG
  scale<<<(n + threads - 1) / threads, threads>>>(x, n);  // expect: cuda-low-occupancy
}
