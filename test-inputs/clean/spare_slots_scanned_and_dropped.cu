// The first warp scans all 32 slots, but only the four that were written are used afterwards.
__global__ void addEarlierWarps(int* x) {
  __shared__ int totals[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (lane == 31) totals[warp] = x[threadIdx.x];
  __syncthreads();
  if (warp == 0) {
    int sum = totals[lane];
    for (int step = 1; step < 32; step *= 2) {
      const int earlier = __shfl_up_sync(0xffffffff, sum, step);
      if (lane >= step) sum += earlier;
    }
    totals[lane] = sum;
  }
  __syncthreads();
  if (warp > 0) x[threadIdx.x] += totals[warp - 1];
}

void finishScan(int* x) { addEarlierWarps<<<1, 128>>>(x); }
