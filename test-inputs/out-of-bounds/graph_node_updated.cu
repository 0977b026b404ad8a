// An executable graph's node is given a larger grid than its buffer allows.
__global__ void fill(int* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }  // expect: cuda-out-of-bounds

void grow(cudaGraphExec_t work, cudaGraphNode_t node, int** out) {
  cudaMalloc(out, 64 * sizeof(int));
  void* arguments[] = {out};
#if BUG
  cudaKernelNodeParams kernel = {(void*)fill, dim3(3), dim3(32), 0, arguments};
#else
  cudaKernelNodeParams kernel = {(void*)fill, dim3(2), dim3(32), 0, arguments};
#endif  // BUG
  cudaGraphExecKernelNodeSetParams(work, node, &kernel);
}
