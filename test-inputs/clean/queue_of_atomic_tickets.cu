// Atomics hand out distinct shared slots, and only the slots that were handed out are read.
__global__ void keepPositive(const float* x, float* kept, int* count) {
  __shared__ float queue[128];
  __shared__ int used, base;
  if (threadIdx.x == 0) used = 0;
  __syncthreads();
  const float v = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (v > 0) queue[atomicAdd(&used, 1)] = v;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, used);
  __syncthreads();
  if (threadIdx.x < used) kept[base + threadIdx.x] = queue[threadIdx.x];
}

int main() {
  float* x;
  cudaMalloc(&x, 512 * sizeof(float));
  float* kept;
  cudaMalloc(&kept, 512 * sizeof(float));
  int* count;
  cudaMalloc(&count, sizeof(int));
  cudaMemset(x, 0x3f, 512 * sizeof(float));
  cudaMemset(count, 0, sizeof(int));
  keepPositive<<<4, 128>>>(x, kept, count);
  return cudaDeviceSynchronize() != cudaSuccess;
}
