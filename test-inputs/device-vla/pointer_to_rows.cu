// A pointer to rows of run-time length has a variable-length type as well.
// message: pointer to array 'rows'
__global__ void diagonal(float* matrix, int n) {
#if BUG
  float (*rows)[n] = (float (*)[n])matrix;  // expect: cuda-device-vla
  rows[threadIdx.x][threadIdx.x] = 1;
#else
  matrix[threadIdx.x * n + threadIdx.x] = 1;
#endif  // BUG
}
