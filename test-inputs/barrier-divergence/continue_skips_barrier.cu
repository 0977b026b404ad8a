// Threads whose element is masked continue past the barrier that ends each row.
__global__ void accumulate(const float* rows, const bool* keep, int count, float* out) {
  __shared__ float weight;
  float sum = 0;
  for (int r = 0; r < count; ++r) {
    if (threadIdx.x == 0) weight = 1.f / (r + 1);
    __syncthreads();
    const int at = r * blockDim.x + threadIdx.x;
#if BUG
    if (!keep[at]) continue;  // expect: cuda-barrier-divergence
    sum += weight * rows[at];
#else
    if (keep[at]) sum += weight * rows[at];
#endif  // BUG
    __syncthreads();  // expect: cuda-barrier-divergence
  }
  out[threadIdx.x] = sum;
}

void run(const float* rows, const bool* keep, float* out) {
  accumulate<<<1, 128>>>(rows, keep, 20, out);
}
