// An event that is recorded in a capture is not marked by the graph's runs.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

void run(int* x, cudaStream_t stream) {
  cudaEvent_t done;
  cudaGraph_t graph;
  cudaGraphExec_t work;
  cudaEventCreate(&done);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(x);
#if BUG
  cudaEventRecordWithFlags(done, stream, 0);
#else
  cudaEventRecordWithFlags(done, stream, cudaEventRecordExternal);
#endif  // BUG
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&work, graph);
  cudaGraphLaunch(work, stream);
  cudaEventSynchronize(done);  // expect: cuda-graph-capture
}
