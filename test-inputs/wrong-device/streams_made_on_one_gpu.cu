// Every stream is created on the first GPU, however many there are.
// message: works on GPU 1, but
// gap: long-loop
#include <vector>

__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int count;
  cudaGetDeviceCount(&count);
  std::vector<cudaStream_t> streams(count);
  std::vector<int*> parts(count);
  for (int gpu = 0; gpu < count; ++gpu) {
#if BUG
#else
    cudaSetDevice(gpu);
#endif  // BUG
    cudaStreamCreate(&streams[gpu]);
    cudaSetDevice(gpu);
    cudaMalloc(&parts[gpu], 32 * sizeof(int));
  }
  for (int gpu = 0; gpu < count; ++gpu) {
    cudaSetDevice(gpu);
    fill<<<1, 32, 0, streams[gpu]>>>(parts[gpu]);  // expect: cuda-wrong-device
  }
  for (int gpu = 0; gpu < count; ++gpu) {
    cudaStreamSynchronize(streams[gpu]);
    cudaFree(parts[gpu]);
  }
}
