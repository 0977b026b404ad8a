// A dependent kernel clears a buffer before its wait, while the kernel before may still read it.

__global__ void consume(const int *in, int *out) {
  cudaTriggerProgrammaticLaunchCompletion();
  out[threadIdx.x] = in[threadIdx.x];
}
__global__ void clear(int *in) {
#if BUG
  in[threadIdx.x] = 0;  // expect: cuda-missing-sync
#endif  // BUG
  cudaGridDependencySynchronize();
#if BUG
#else
  in[threadIdx.x] = 0;
#endif  // BUG
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  consume<<<1, 64>>>(data, more);
  cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {dim3(1), dim3(64), 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, clear, data);  // expect: cuda-missing-sync
  cudaFree(data);
  cudaFree(more);
}
