// Each thread leaves the iteration when its own value has converged, while the others wait at the barrier.
__global__ void diffuse(float* x) {
  __shared__ float s[128];
  const int t = threadIdx.x;
  float mine = x[t];
  for (int step = 0; step < 100; ++step) {
    s[t] = mine;
    __syncthreads();  // expect: cuda-barrier-divergence
    const float change = 0.5f * (s[(t + 1) % 128] - mine);
    mine += change;
#if BUG
    if (fabsf(change) < 1e-3f) break;  // expect: cuda-barrier-divergence
    __syncthreads();  // expect: cuda-barrier-divergence
#else
    if (__syncthreads_and(fabsf(change) < 1e-3f)) break;
#endif  // BUG
  }
  x[t] = mine;
}

void run(float* x) { diffuse<<<1, 128>>>(x); }
