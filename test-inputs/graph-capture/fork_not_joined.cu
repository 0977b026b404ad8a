// The capture forks to a second stream, which never joins it.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

cudaGraph_t record(int* a, int* b) {
  cudaStream_t first, second;
  cudaEvent_t forked, joined;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked);
  fill<<<1, 32, 0, first>>>(a);
  fill<<<1, 32, 0, second>>>(b);
  cudaEventRecord(joined, second);
#if BUG
#else
  cudaStreamWaitEvent(first, joined);
#endif  // BUG
  cudaGraph_t graph;
  cudaStreamEndCapture(first, &graph);  // expect: cuda-graph-capture
  return graph;
}
