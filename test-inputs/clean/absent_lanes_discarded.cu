// Lanes past n have exited, and whatever is shuffled from them is thrown away.
__global__ void total(const int* x, int n, int* result) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  if (i >= n) return;
  int v = x[i];
  for (int d = 16; d > 0; d /= 2) {
    const int other = __shfl_down_sync(0xffffffff, v, d);
    if (lane + d < 32 && i + d < n) v += other;
  }
  const bool any = __any_sync(0xffffffff, v != 0);
  if (lane == 0 && any) atomicAdd(result, v);
}

int main() {
  int* x;
  cudaMalloc(&x, 203 * sizeof(int));
  int* result;
  cudaMalloc(&result, sizeof(int));
  cudaMemset(x, 0, 203 * sizeof(int));
  cudaMemset(result, 0, sizeof(int));
  total<<<2, 128>>>(x, 203, result);
  return cudaDeviceSynchronize() != cudaSuccess;
}
