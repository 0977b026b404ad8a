// A value that has been read counts as given, even if its slot is then cleared.
__global__ void last_of_warp(const int* in, int* out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const int own = slots[threadIdx.x];
  __syncthreads();
  slots[threadIdx.x] = 0;
  slots[32 + threadIdx.x] = own;
  __syncthreads();
  const int sum = own + slots[31 + threadIdx.x];
  __syncthreads();
  slots[32 + threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0) *out = slots[32];
}

void run(const int* in, int* out) { last_of_warp<<<1, 32>>>(in, out); }
