// The store's index is loaded from memory, and nothing says that two threads load the same one.
__global__ void scatter(const int* destination, const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[destination[i]] += in[i];
}

int main() {
  const int n = 100;
  int order[n];
  for (int i = 0; i < n; ++i) order[i] = i * 7 % n;
  int* destination;
  cudaMalloc(&destination, n * sizeof(int));
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  cudaMemcpy(destination, order, sizeof order, cudaMemcpyHostToDevice);
  cudaMemset(in, 0, n * sizeof(float));
  cudaMemset(out, 0, n * sizeof(float));
  scatter<<<2, 64>>>(destination, in, out, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
