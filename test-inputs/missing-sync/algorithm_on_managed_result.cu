// A standard algorithm reads the managed result before the kernel is waited for.
#include <algorithm>

__global__ void score(int* x) { x[threadIdx.x] = threadIdx.x; }

int main() {
  int* x;
  cudaMallocManaged(&x, 32 * sizeof(int));
  score<<<1, 32>>>(x);
#if BUG
#else
  cudaDeviceSynchronize();
#endif  // BUG
  return *std::max_element(x, x + 32);  // expect: cuda-missing-sync
}
