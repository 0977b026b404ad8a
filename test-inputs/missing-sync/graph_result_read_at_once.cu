// Captured work runs at the graph's launch, so the wait must come after that.
// message: it runs in the graph
__global__ void answer(int* x) { *x = 42; }

int main() {
  int* x;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t work;
  cudaMallocManaged(&x, sizeof(int));
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  answer<<<1, 1, 0, stream>>>(x);
  *x = 0;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&work, graph);
  cudaGraphLaunch(work, stream);
#if BUG
#else
  cudaStreamSynchronize(stream);
#endif  // BUG
  return *x;  // expect: cuda-missing-sync
}
