// A ring's head moves on with no fence after the slot is filled.
// message: this signal does not order them

__global__ void k(int *data) {
  __shared__ int slot[2][32];
  __shared__ volatile int head, tail;
  if (threadIdx.x == 0) head = tail = 0;
  __syncthreads();
  const int lane = threadIdx.x % 32;
  if (threadIdx.x >= 32) {
    int sum = 0;
    for (int k = 0; k < 8; ++k) {
      while (head <= k) {}
      __threadfence_block();
      sum += slot[k % 2][31 - lane];  // expect: cuda-data-race
      __threadfence_block();
      __syncwarp();
      if (lane == 0) tail = k + 1;
    }
    data[lane] = sum;
  } else {
    for (int k = 0; k < 8; ++k) {
      while (tail + 2 <= k) {}
      __threadfence_block();
      slot[k % 2][lane] = k;  // expect: cuda-data-race
#if BUG
#else
      __threadfence_block();
#endif  // BUG
      __syncwarp();
      if (lane == 0) head = k + 1;
    }
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 64>>>(data);
  cudaFree(data);
}
