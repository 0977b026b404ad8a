// Five blocks do not make clusters of two.
// message: which clusters of 2 blocks do not divide

__global__ void __cluster_dims__(2, 1, 1) clear(int *data) { data[blockIdx.x] = 0; }
#if BUG
constexpr int blocks = 5;
#else
constexpr int blocks = 6;
#endif  // BUG

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  clear<<<blocks, 1>>>(data);  // expect: cuda-launch-limits
  cudaFree(data);
}
