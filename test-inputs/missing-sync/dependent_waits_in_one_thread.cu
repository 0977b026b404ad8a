// Only thread 0 of a dependent kernel waits, and the others do not wait for it.

__global__ void produce(int *out) { out[threadIdx.x] = 1; }
__global__ void consume(const int *in, int *out) {
  if (threadIdx.x == 0) asm volatile("griddepcontrol.wait;" ::: "memory");
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[threadIdx.x] = in[threadIdx.x];  // expect: cuda-missing-sync
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  produce<<<1, 64>>>(data);
  cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {dim3(1), dim3(64), 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, consume, data, more);  // expect: cuda-missing-sync
  cudaFree(data);
  cudaFree(more);
}
