// A 40 KiB tile for only 64 threads leaves room for five blocks.
// message: its limit on shared memory binds
#if BUG
constexpr int kThreads = 64;
#else
constexpr int kThreads = 512;
#endif  // BUG

__global__ void mirror(float* x) {
  __shared__ float tile[10240];
  x += blockIdx.x * 10240;
  for (int i = threadIdx.x; i < 10240; i += kThreads) tile[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < 10240; i += kThreads) x[i] = tile[10239 - i];
}

void mirrorAll(float* x) { mirror<<<1000, kThreads>>>(x); }  // expect: cuda-low-occupancy
