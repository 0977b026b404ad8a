// The table of rows is in device memory, but the rows it lists are host arrays.
__global__ void clearRows(float** rows) { rows[blockIdx.x][threadIdx.x] = 0.f; }  // expect: cuda-host-pointer-on-device

int main() {
  float* rows[4];
  for (int r = 0; r < 4; ++r) {
#if BUG
    rows[r] = new float[64];  // expect: cuda-host-pointer-on-device
#else
    cudaMalloc(&rows[r], 64 * sizeof(float));
#endif  // BUG
  }
  float** table;
  cudaMalloc(&table, 4 * sizeof(float*));
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  clearRows<<<4, 64>>>(table);  // expect: cuda-host-pointer-on-device
  return cudaDeviceSynchronize() != cudaSuccess;
}
