// row * stride passes 2^31 in int before it is added to the pointer.
// fix: required
__global__ void markRows(char* matrix, int rows, int stride) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
#if BUG
  char* start = matrix + row * stride;  // expect: cuda-index-overflow
#else
  char* start = matrix + static_cast<size_t>(row) * stride;
#endif  // BUG
  *start = 1;  // expect: cuda-index-overflow
}

int main() {
  const int rows = 50000, stride = 50000;
  char* matrix;
  if (cudaMalloc(&matrix, size_t(rows) * stride) != cudaSuccess) return 2;
  markRows<<<(rows + 255) / 256, 256>>>(matrix, rows, stride);
  return cudaDeviceSynchronize() != cudaSuccess;
}
