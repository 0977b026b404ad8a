// Only the producer of a dependent kernel waits, later in the text than the stores that wait for it.

__global__ void scale(int *data) { data[threadIdx.x] *= 2; }
__global__ void mirror(int *data) {
  __shared__ int stage[32];
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    data[threadIdx.x] = stage[31 - threadIdx.x];
  } else {
    cudaGridDependencySynchronize();
    stage[threadIdx.x - 32] = data[threadIdx.x];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  scale<<<1, 64>>>(data);
  cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {dim3(1), dim3(64), 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, mirror, data);
  cudaFree(data);
}
