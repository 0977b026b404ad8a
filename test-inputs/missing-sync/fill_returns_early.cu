// A plain fill is not over when it returns, and a non-blocking stream does not wait for it.
// message: may return before
__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaStream_t stream;
#if BUG
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
#else
  cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
#endif  // BUG
  cudaMemset(total, 0, sizeof(int));
  count<<<1, 32, 0, stream>>>(total);  // expect: cuda-missing-sync
}
