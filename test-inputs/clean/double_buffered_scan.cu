// One barrier a step is enough, because each step reads one half of the buffer and writes the other.
__global__ void scan(int* x) {
  __shared__ int s[2][128];
  const int t = threadIdx.x;
  int from = 0;
  s[from][t] = x[t];
  for (int d = 1; d < 128; d *= 2) {
    __syncthreads();
    s[from ^ 1][t] = s[from][t] + (t >= d ? s[from][t - d] : 0);
    from ^= 1;
  }
  x[t] = s[from][t];
}

int main() {
  int* x;
  cudaMalloc(&x, 128 * sizeof(int));
  cudaMemset(x, 0, 128 * sizeof(int));
  scan<<<1, 128>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
