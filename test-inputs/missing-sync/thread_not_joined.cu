// The worker waits for its kernel, but the host does not wait for the worker.
#include <thread>

__global__ void answer(int* x) { *x = 42; }

int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  std::thread worker([x] {
    answer<<<1, 1>>>(x);
    cudaDeviceSynchronize();
  });
#if BUG
#else
  worker.join();
#endif  // BUG
  const int got = *x;  // expect: cuda-missing-sync
#if BUG
  worker.join();
#else
#endif  // BUG
  return got;
}
