// The captured copy reads a variable of a function that has returned.
static void upload(float* to, cudaStream_t stream) {
#if BUG
  float rates[] = {0.1f, 0.2f};
#else
  static float rates[] = {0.1f, 0.2f};
#endif  // BUG
  cudaMemcpyAsync(to, rates, sizeof rates, cudaMemcpyHostToDevice, stream);
}

void run(float* rates, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t work;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  upload(rates, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&work, graph);
  cudaGraphLaunch(work, stream);  // expect: cuda-graph-capture
}
