// A helper waits for its stream, and must first ask whether that is captured.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

static void run(int* x, cudaStream_t stream) {
  fill<<<1, 32, 0, stream>>>(x);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
#if BUG
#else
  cudaStreamIsCapturing(stream, &status);
#endif  // BUG
  if (status == cudaStreamCaptureStatusNone) cudaStreamSynchronize(stream);  // expect: cuda-graph-capture
}

cudaGraph_t record(int* x, cudaStream_t stream) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  run(x, stream);
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}
