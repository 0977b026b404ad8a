// The sweep is too long to unroll, and only its last block is too large.
// message: the block has 1,024 threads
__global__ void stage(float* data, int rounds) {
#if BUG
  __shared__ float slots[512];
#else
  __shared__ float slots[1024];
#endif  // BUG
  slots[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = slots[0] * rounds;
}

void sweep(float* data) {
  for (int threads = 32; threads <= 1024; threads *= 2) {
    int rounds = 0;
    for (int a = 0; a < 7; ++a)
      for (int b = 0; b < 7; ++b)
        for (int c = 0; c < 7; ++c) rounds += a * b + c;
    stage<<<1, threads>>>(data, rounds);
  }
}
