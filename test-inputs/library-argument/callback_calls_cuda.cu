// A stream's callback may not call CUDA.
static void done(void* buffer) {
#if BUG
  cudaFree(buffer);  // expect: cuda-library-argument
#else
#endif  // BUG
}

void finish(cudaStream_t stream, void* buffer) {
  cudaLaunchHostFunc(stream, done, buffer);
}
