// The first event is created twice and the second is recorded without being created.
__global__ void work() {}

int main() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
#if BUG
  cudaEventCreate(&start);  // expect: cuda-allocation-lifetime
#else
  cudaEventCreate(&stop);
#endif  // BUG
  cudaEventRecord(start);
  work<<<1, 1>>>();
  cudaEventRecord(stop);  // expect: cuda-allocation-lifetime
  cudaEventSynchronize(stop);  // expect: cuda-allocation-lifetime
  cudaEventDestroy(start);
  return cudaEventDestroy(stop) != cudaSuccess;  // expect: cuda-allocation-lifetime
}
