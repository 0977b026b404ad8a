// One is bounded by a count, one gives a result for each row, and one tests for its partner.
__global__ void bounded(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half && threadIdx.x + half < n / 32) part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}

__global__ void rows(const float* in, float* out) {
  __shared__ float part[2][64];
  part[threadIdx.y][threadIdx.x] = in[threadIdx.y * 64 + threadIdx.x];
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.y][threadIdx.x] += part[threadIdx.y][threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[threadIdx.y] = part[threadIdx.y][0];
}

__global__ void anyBlock(const float* in, float* out) {
  __shared__ float part[96];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half && threadIdx.x + half < blockDim.x) part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}

void run(const float* in, float* out, int n) {
  bounded<<<1, 256>>>(in, out, n);
  rows<<<1, dim3(64, 2)>>>(in, out);
  anyBlock<<<1, 96>>>(in, out);
}

// The first value is cleared before the tree, so it is not owed to the result.
__global__ void withoutFirst(const float* in, float* out) {
  __shared__ float part[64];
  part[threadIdx.x] = in[threadIdx.x];
  if (threadIdx.x == 0) part[0] = 0;
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}

void runWithoutFirst(const float* in, float* out) { withoutFirst<<<1, 64>>>(in, out); }
