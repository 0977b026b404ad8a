// A warp hands a value on through a volatile flag in shared memory, with no fence.
// message: this signal does not order them

__global__ void relay(int *data) {
  __shared__ int value;
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    while (ready == 0) {}
    __threadfence_block();
    data[1] = value;
  } else if (threadIdx.x == 0) {
    value = data[0];  // expect: cuda-data-race
#if BUG
#else
    __threadfence_block();
#endif  // BUG
    ready = 1;
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  relay<<<1, 64>>>(data);
  cudaFree(data);
}
