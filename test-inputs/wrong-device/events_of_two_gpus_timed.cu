// The time between events of different GPUs cannot be taken.
int main() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventRecord(start);
  cudaEventSynchronize(start);
#if BUG
  cudaSetDevice(1);
#else
#endif  // BUG
  cudaEventCreate(&stop);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms;
  cudaEventElapsedTime(&ms, start, stop);  // expect: cuda-wrong-device
}
