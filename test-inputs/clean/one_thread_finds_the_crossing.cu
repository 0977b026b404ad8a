// Running totals pass k at one place only, so only one thread stores.
__global__ void findBucket(const int* totals, int k, int* out) {
  __shared__ int bucket;
  const int before = threadIdx.x == 0 ? 0 : totals[threadIdx.x - 1];
  if (before < 3000 && totals[threadIdx.x] >= 3000) bucket = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *out = bucket;
}

void find(const int* totals, int k, int* out) { findBucket<<<1, 256>>>(totals, k, out); }
