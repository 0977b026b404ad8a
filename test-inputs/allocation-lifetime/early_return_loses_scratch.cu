// An ordinary early return leaves the function without freeing its scratch memory.
__global__ void findNegative(const float* x, int* found) {
  if (x[threadIdx.x] < 0) *found = 1;
}

int hasNegative(const float* x) {
  int* found;
  cudaMalloc(&found, sizeof(int));  // expect: cuda-allocation-lifetime
  cudaMemset(found, 0, sizeof(int));
  findNegative<<<1, 256>>>(x, found);
  int host = 0;
  cudaMemcpy(&host, found, sizeof host, cudaMemcpyDeviceToHost);
#if BUG
  if (host == 0) return 0;  // expect: cuda-allocation-lifetime
#else
#endif  // BUG
  cudaFree(found);
  return host;
}
