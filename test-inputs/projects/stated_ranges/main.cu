// message: the configuration's Ranges allow this size
// message: 'tokens' is 65,536
__global__ void mark(int* flags) { flags[blockIdx.y] = 1; }

__global__ void scale(float* rows) {
  rows[(int)blockIdx.x * 8192 + (int)threadIdx.x] *= 2;  // expect: cuda-index-overflow
}

__global__ void filter(const float* weights, float* out, int count) {
  __shared__ float stage[256];
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    stage[i] = weights[i];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  out[threadIdx.x] = stage[0];
}

struct Options {
  int taps;
};

void markAll(int* flags, int tokens) {
  mark<<<dim3(1, tokens), 1>>>(flags);  // expect: cuda-launch-limits
}

void scaleAll(float* rows, int tokens) { scale<<<tokens, 256>>>(rows); }

void filterAll(const float* weights, float* out, const Options& given) {
  filter<<<1, 64>>>(weights, out, given.taps);
}

void markBatches(int* flags, long size) {
  const int batches = size;
  mark<<<dim3(1, batches), 1>>>(flags);  // expect: cuda-launch-limits
}
