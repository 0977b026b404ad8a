// A captured kernel's input may be filled at any time before the graph's launch.
__global__ void twice(int* x) { x[threadIdx.x] *= 2; }

int main() {
  int* x;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t work;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  twice<<<1, 32, 0, stream>>>(x);  // expect: cuda-uninitialized-global
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&work, graph);
#if BUG
#else
  cudaMemset(x, 0, 32 * sizeof(int));
#endif  // BUG
  cudaGraphLaunch(work, stream);
}
