// The barrier is under i < n, but n is a multiple of the block size, so whole blocks agree.
__global__ void mirrorBlocks(float* x, int* visited, int n) {
  __shared__ float s[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    s[threadIdx.x] = x[i];
    __syncthreads();
    x[i] = s[127 - threadIdx.x];
  }
  visited[i] = 1;
}

int main(int argc, char**) {
  const int blocks = 3 + argc % 8, n = 128 * (blocks - 1);
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  int* visited;
  cudaMalloc(&visited, blocks * 128 * sizeof(int));
  cudaMemset(x, 0, n * sizeof(float));
  mirrorBlocks<<<blocks, 128>>>(x, visited, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
