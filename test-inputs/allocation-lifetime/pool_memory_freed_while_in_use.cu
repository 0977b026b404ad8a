// cudaFree does not wait where the memory comes from cudaMallocAsync.
// message: may still be using it
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int* x;
  cudaMallocAsync(&x, 128, stream);
  fill<<<1, 32, 0, stream>>>(x);
#if BUG
  cudaFree(x);  // expect: cuda-allocation-lifetime
#else
  cudaFreeAsync(x, stream);
#endif  // BUG
}
