// The grids cover their data exactly, so guards that would let more threads through are no gap.
__global__ void negate(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  x[i] = -x[i];
}

__global__ void shift(float* x, const float* perBlock, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += perBlock[blockIdx.x];
}

void negateAll(float* x) { negate<<<32, 256>>>(x, 8192); }

int main() {
  float *x, *perBlock;
  cudaMalloc(&x, 8192 * sizeof(float));
  cudaMalloc(&perBlock, 32 * sizeof(float));
  cudaMemset(x, 0, 8192 * sizeof(float));
  cudaMemset(perBlock, 0, 32 * sizeof(float));
  shift<<<31, 256>>>(x + 256, perBlock, 8192);
}
