// Each staging buffer is refilled only after the event of its last upload, and streams are joined by events.
__global__ void add(const int* in, int* sums) { sums[threadIdx.x] += in[threadIdx.x]; }

int main() {
  const size_t bytes = 64 * sizeof(int);
  cudaStream_t copies, compute;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&compute);
  int* staging[2];
  cudaEvent_t uploaded[2];
  for (int b = 0; b < 2; ++b) {
    cudaMallocHost(&staging[b], bytes);
    cudaEventCreate(&uploaded[b]);
  }
  int* frames;
  cudaMalloc(&frames, 6 * 64 * sizeof(int));
  int* sums;
  cudaMalloc(&sums, 64 * sizeof(int));
  cudaMemsetAsync(sums, 0, bytes, compute);
  for (int frame = 0; frame < 6; ++frame) {
    const int b = frame % 2;
    if (frame >= 2) cudaEventSynchronize(uploaded[b]);
    for (int i = 0; i < 64; ++i) staging[b][i] = frame;
    cudaMemcpyAsync(frames + frame * 64, staging[b], bytes, cudaMemcpyHostToDevice, copies);
    cudaEventRecord(uploaded[b], copies);
    cudaStreamWaitEvent(compute, uploaded[b]);
    add<<<1, 64, 0, compute>>>(frames + frame * 64, sums);
  }
  cudaMemcpyAsync(staging[0], sums, bytes, cudaMemcpyDeviceToHost, compute);
  while (cudaStreamQuery(compute) == cudaErrorNotReady) {
  }
  return staging[0][0] != 15;
}
