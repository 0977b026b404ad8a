// In each pass of the up-sweep and the down-sweep, every active thread owns its pair of slots.
template <int N>
__global__ void exclusiveScan(int* x) {
  __shared__ int s[N];
  const int t = threadIdx.x;
  s[2 * t] = x[2 * t];
  s[2 * t + 1] = x[2 * t + 1];
  int gap = 1;
  for (int active = N / 2; active > 0; active /= 2, gap *= 2) {
    __syncthreads();
    if (t < active) s[gap * (2 * t + 2) - 1] += s[gap * (2 * t + 1) - 1];
  }
  if (t == 0) s[N - 1] = 0;
  for (int active = 1; active < N; active *= 2) {
    gap /= 2;
    __syncthreads();
    if (t < active) {
      const int left = gap * (2 * t + 1) - 1, right = left + gap;
      const int carried = s[left];
      s[left] = s[right];
      s[right] += carried;
    }
  }
  __syncthreads();
  x[2 * t] = s[2 * t];
  x[2 * t + 1] = s[2 * t + 1];
}

int main() {
  int* x;
  cudaMalloc(&x, 256 * sizeof(int));
  cudaMemset(x, 0, 256 * sizeof(int));
  exclusiveScan<256><<<1, 128>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
