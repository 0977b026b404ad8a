// A helper's plain copy would wait for the stream that is being captured.
// message: legacy default stream
__global__ void step(float* x) { x[threadIdx.x] += 1; }

static void upload(float* to, const float* from, cudaStream_t stream) {
#if BUG
  cudaMemcpy(to, from, 128, cudaMemcpyDefault);  // expect: cuda-graph-capture
#else
  cudaMemcpyAsync(to, from, 128, cudaMemcpyDefault, stream);
#endif  // BUG
}

cudaGraph_t record(float* x, const float* start) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  upload(x, start, stream);  // expect: cuda-graph-capture
  step<<<1, 32, 0, stream>>>(x);
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}
