// A captured stream waits for an event that was recorded before the capture.
cudaGraph_t record(cudaStream_t stream) {
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  cudaEventRecord(ready);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
#if BUG
  cudaStreamWaitEvent(stream, ready);  // expect: cuda-graph-capture
#else
  cudaStreamWaitEvent(stream, ready, cudaEventWaitExternal);
#endif  // BUG
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}
