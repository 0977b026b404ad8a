// Only a per-thread default stream can be captured.
void begin() {
#if BUG
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);  // expect: cuda-graph-capture
#else
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
#endif  // BUG
}
