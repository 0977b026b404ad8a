// A lock in shared memory is given back with no fence.
// message: this signal does not order them

__global__ void tally(int *data) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence_block();
    sum += data[threadIdx.x];  // expect: cuda-data-race
#if BUG
#else
    __threadfence_block();
#endif  // BUG
    atomicExch(&lock, 0);
  }
  __syncthreads();
  data[threadIdx.x] = sum;
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  tally<<<1, 128>>>(data);
  cudaFree(data);
}
