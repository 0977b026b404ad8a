// Each stream works on its own slice, and the host reads a slice once that stream has been waited for.
__global__ void fill(float* slice, float value) { slice[threadIdx.x] = value; }

int main() {
  constexpr int kStreams = 3, kSlice = 128;
  cudaStream_t streams[kStreams];
  for (auto& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float* host;
  cudaMallocHost(&host, kStreams * kSlice * sizeof(float));
  float* device;
  cudaMalloc(&device, kStreams * kSlice * sizeof(float));
  for (int s = 0; s < kStreams; ++s) {
    const int at = s * kSlice;
    fill<<<1, kSlice, 0, streams[s]>>>(device + at, s);
    cudaMemcpyAsync(host + at, device + at, kSlice * sizeof(float), cudaMemcpyDeviceToHost, streams[s]);
  }
  float sum = 0;
  for (int s = 0; s < kStreams; ++s) {
    cudaStreamSynchronize(streams[s]);
    sum += host[s * kSlice];
    cudaStreamDestroy(streams[s]);
  }
  cudaFree(device);
  cudaFreeHost(host);
  return sum != 3.f;
}
