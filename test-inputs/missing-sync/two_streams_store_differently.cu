// Two streams may store the same results at once, but not different ones.
__global__ void fill(int* x, int value) { x[threadIdx.x] = value; }

int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
#if BUG
    fill<<<1, 32, 0, streams[i]>>>(x, i);  // expect: cuda-missing-sync
#else
    fill<<<1, 32, 0, streams[i]>>>(x, 7);
#endif  // BUG
  }
}
