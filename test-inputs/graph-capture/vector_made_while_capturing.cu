// A device vector allocates, which only the relaxed mode allows.
#include <thrust/device_vector.h>

cudaGraph_t record(cudaStream_t stream, thrust::device_vector<int>& scratch) {
#if BUG
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
#else
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
#endif  // BUG
  scratch.resize(100);  // expect: cuda-graph-capture
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}
