// message: 'spare' is copied to the host, but nothing has written it
__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

void run(int* host) {
  int *result, *spare;
  cudaMalloc(&result, 32 * sizeof(int));
  cudaMalloc(&spare, 32 * sizeof(int));
  number<<<1, 32>>>(result);
#if BUG
  cudaMemcpy(host, spare, 32 * sizeof(int), cudaMemcpyDeviceToHost);  // expect: cuda-uninitialized-global
#else
  cudaMemcpy(host, result, 32 * sizeof(int), cudaMemcpyDeviceToHost);
#endif  // BUG
  cudaFree(result);
  cudaFree(spare);
}
