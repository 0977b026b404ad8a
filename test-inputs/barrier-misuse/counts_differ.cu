// The two sides of a named barrier give it different counts.
// message: a count of 96, but another warp has given it 128

__global__ void k(int *data) {
  __shared__ int s[32];
  if (threadIdx.x < 32) {
    s[threadIdx.x] = 1;
#if BUG
    asm volatile("bar.arrive 1, 128;" ::: "memory");  // expect: cuda-barrier-misuse
#else
    asm volatile("bar.arrive 1, 96;" ::: "memory");
#endif  // BUG
  } else {
    asm volatile("bar.sync 1, 96;" ::: "memory");  // expect: cuda-barrier-misuse
    data[threadIdx.x] = s[threadIdx.x % 32];
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  k<<<1, 96>>>(data);
  cudaFree(data);
}
