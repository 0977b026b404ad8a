// A single row needs no pitch, and a capture into a given graph need not return it.
void upload(cudaArray_t array, const float* row, cudaStream_t stream, cudaGraph_t graph) {
  cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  cudaMemcpy2DToArrayAsync(array, 0, 0, row, 0, 64, 1, cudaMemcpyHostToDevice, stream);
  cudaStreamEndCapture(stream, nullptr);
}
