// The event is destroyed on the main path and again at the clean-up label.
int waitForStream(cudaStream_t stream) {
  int result = -1;
  cudaEvent_t done;
  if (cudaEventCreate(&done) != cudaSuccess) return result;
  if (cudaEventRecord(done, stream) != cudaSuccess) goto cleanup;
  if (cudaEventSynchronize(done) != cudaSuccess) goto cleanup;
  result = 0;
#if BUG
  cudaEventDestroy(done);  // expect: cuda-allocation-lifetime
#else
#endif  // BUG
cleanup:
  cudaEventDestroy(done);  // expect: cuda-allocation-lifetime
  return result;
}
