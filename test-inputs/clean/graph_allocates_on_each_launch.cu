// A graph's allocation node makes the same address valid again each time that it runs.
void build(cudaGraphExec_t* graph, float** result);

void runTwice(cudaStream_t stream, unsigned* flags) {
  cudaGraphExec_t graph;
  float* result;
  build(&graph, &result);
  for (int round = 0; round < 2; ++round) {
    cudaGraphLaunch(graph, stream);
    cudaFreeAsync(result, stream);
  }
  // One byte of the first word, on purpose.
  cudaMemset(flags, 1, 1);
  cudaStreamCaptureStatus status;
  cudaStreamGetCaptureInfo(stream, &status, NULL);
}
