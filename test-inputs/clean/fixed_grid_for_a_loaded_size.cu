// The grid is made for the one table that the program loads.
int loadTable(const char* name);

__global__ void clear(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0.f;
}

int main() {
  const int n = loadTable("bins.dat");
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<2, 128>>>(x, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
