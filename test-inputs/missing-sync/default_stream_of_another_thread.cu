// With per-thread default streams, a wait for stream 0 misses the worker's kernel.
// flags: -std=c++17 -arch=sm_90 --default-stream per-thread
#include <thread>

__global__ void answer(int* x) { *x = 42; }

int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  std::thread worker([x] { answer<<<1, 1>>>(x); });
  worker.join();
#if BUG
  cudaStreamSynchronize(0);
#else
  cudaDeviceSynchronize();
#endif  // BUG
  return *x;  // expect: cuda-missing-sync
}
