// The kernel's node does not depend on the fill's.
__global__ void add(int* x) { x[threadIdx.x] += 1; }

int main() {
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  cudaGraph_t graph;
  cudaGraphNode_t cleared, added;
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams clear = {x, 0, 0, sizeof(int), 32, 1};
  cudaGraphAddMemsetNode(&cleared, graph, nullptr, 0, &clear);
  void* arguments[] = {&x};
  cudaKernelNodeParams kernel = {(void*)add, dim3(1), dim3(32), 0, arguments};
#if BUG
  cudaGraphAddKernelNode(&added, graph, &cleared, 0, &kernel);  // expect: cuda-missing-sync
#else
  cudaGraphAddKernelNode(&added, graph, &cleared, 1, &kernel);
#endif  // BUG
  cudaGraphExec_t work;
  cudaGraphInstantiate(&work, graph);
  cudaGraphLaunch(work, 0);
}
