// The launch gives no dynamic shared memory to a kernel that stages its row there.
__global__ void reverseRows(int* rows) {
  extern __shared__ int stage[];  // expect: cuda-shared-size-mismatch
  int* row = rows + blockIdx.x * blockDim.x;
  stage[threadIdx.x] = row[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  row[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];  // expect: cuda-shared-size-mismatch
}

void reverse(int* rows, int count) {
#if BUG
  reverseRows<<<count, 192>>>(rows);  // expect: cuda-shared-size-mismatch
#else
  reverseRows<<<count, 192, 192 * sizeof(int)>>>(rows);
#endif  // BUG
}
