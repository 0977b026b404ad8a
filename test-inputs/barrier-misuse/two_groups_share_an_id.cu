// Two pairs of warps use one named barrier, so a warp may be paired with the wrong one.
// message: arrives at named barrier 1 for phase 1, but may be counted for phase 0

__global__ void mirror_pairs(int *data) {
  __shared__ int stage[128];
  stage[threadIdx.x] = data[threadIdx.x];
#if BUG
  const int id = 1;
#else
  const int id = 1 + threadIdx.x / 64;
#endif  // BUG
  asm volatile("bar.sync %0, 64;" ::"r"(id) : "memory");  // expect: cuda-barrier-misuse
  data[threadIdx.x] = stage[threadIdx.x ^ 63];  // expect: cuda-data-race
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  mirror_pairs<<<1, 128>>>(data);
  cudaFree(data);
}
