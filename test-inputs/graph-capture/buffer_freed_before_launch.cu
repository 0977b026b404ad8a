// The graph keeps the address of a buffer that has been replaced.
// message: 'x', which is gone
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int* x;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t work;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(x);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&work, graph);
  cudaGraphDestroy(graph);
#if BUG
  cudaFree(x);
#else
#endif  // BUG
  for (int step = 0; step < 1000; ++step) cudaGraphLaunch(work, stream);  // expect: cuda-graph-capture
  cudaStreamSynchronize(stream);
}
