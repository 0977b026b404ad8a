// A thread does not inherit the current GPU.
#include <thread>

__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  cudaSetDevice(1);
  int* x;
  cudaMalloc(&x, 32 * sizeof(int));
  std::thread worker([x] {
#if BUG
#else
    cudaSetDevice(1);
#endif  // BUG
    fill<<<1, 32>>>(x);  // expect: cuda-wrong-device
  });
  worker.join();
}
