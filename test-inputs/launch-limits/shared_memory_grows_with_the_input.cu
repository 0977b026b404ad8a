// message: 'n' is 12,289
#include <iostream>

__global__ void stage(float* data, int n) {
  extern __shared__ float copy[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = copy[i] = data[i] + 1;
}

void run(float* data) {
  int n = 0;
  std::cin >> n;
#if BUG
#else
  if (n > 12288) return;
#endif  // BUG
  stage<<<1, 128, n * sizeof(float)>>>(data, n);  // expect: cuda-launch-limits
}
