// Nothing orders the second stream after the first one's allocation.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  int* x;
  cudaMallocAsync(&x, 128, first);
#if BUG
#else
  cudaStreamSynchronize(first);
#endif  // BUG
  fill<<<1, 32, 0, second>>>(x);  // expect: cuda-allocation-lifetime
  cudaFreeAsync(x, second);
}
