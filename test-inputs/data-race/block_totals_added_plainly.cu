// The first thread of every block adds to one device variable without an atomic.
__device__ int total;

__global__ void countOdd(const int* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int odd = __syncthreads_count(i < n && (x[i] & 1));
  if (threadIdx.x != 0) return;
#if BUG
  total += odd;  // expect: cuda-data-race
#else
  atomicAdd(&total, odd);
#endif  // BUG
}

void tally(const int* x, int n) {
  if (n > 0 && n < 1000000) countOdd<<<(n + 255) / 256, 256>>>(x, n);
}
