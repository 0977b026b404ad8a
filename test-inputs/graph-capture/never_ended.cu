// The capture is not ended, so the kernel never runs.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaGraph_t graph;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);  // expect: cuda-graph-capture
  fill<<<1, 32, 0, cudaStreamPerThread>>>(x);
#if BUG
#else
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
#endif  // BUG
}
