// The loop leaves 48 sums, and the last warp adds 64. A maximum would not mind.
// message: so some are counted twice
__global__ void fold(const int* in, int* out) {
  __shared__ int part[192];
#if BUG
  auto join = [](int a, int b) { return a + b; };
#else
  auto join = [](int a, int b) { return max(a, b); };
#endif  // BUG
  const int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int half = 96; half > 32; half /= 2) {
    if (t < half) part[t] = join(part[t], part[t + half]);
    __syncthreads();
  }
  if (t >= 32) return;
  int own = join(part[t], part[t + 32]);  // expect: cuda-reduction-shape
  for (int step = 16; step > 0; step /= 2) own = join(own, __shfl_down_sync(~0u, own, step));
  if (t == 0) *out = own;
}

void run(const int* in, int* out) { fold<<<1, 192>>>(in, out); }
