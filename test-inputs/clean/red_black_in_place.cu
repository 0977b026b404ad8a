// The stencil works in place, but each launch writes one colour and reads only the other.
__global__ void sweep(float* u, int size, int colour) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= size - 1 || y >= size - 1 || (x + y) % 2 != colour) return;
  const int at = y * size + x;
  u[at] = 0.25f * (u[at - 1] + u[at + 1] + u[at - size] + u[at + size]);
}

int main() {
  const int size = 50;
  float* u;
  cudaMalloc(&u, size * size * sizeof(float));
  cudaMemset(u, 0, size * size * sizeof(float));
  for (int step = 0; step < 6; ++step) sweep<<<dim3(4, 4), dim3(16, 16)>>>(u, size, step & 1);
  return cudaDeviceSynchronize() != cudaSuccess;
}
