// Each thread reads its bin while other warps still count into bins that the data picks.
__global__ void histogram(const int* values, int n, int* out) {
  __shared__ int bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(&bins[values[i]], 1);
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[threadIdx.x] = bins[threadIdx.x];  // expect: cuda-data-race
}

void count(const int* values, int n, int* out) { histogram<<<1, 128>>>(values, n, out); }
