// The barrier is invalidated at the end of the first round.
// message: after it is invalidated
#include <cuda_awbarrier_primitives.h>

__global__ void rounds(int *data) {
  __shared__ __mbarrier_t bar;
  if (threadIdx.x == 0) __mbarrier_init(&bar, 64);
  __syncthreads();
  for (int k = 0; k < 2; ++k) {
    const __mbarrier_token_t token = __mbarrier_arrive(&bar);  // expect: cuda-barrier-misuse
    while (!__mbarrier_test_wait(&bar, token)) {}
    __syncthreads();
#if BUG
    if (threadIdx.x == 0) __mbarrier_inval(&bar);
#else
    if (threadIdx.x == 0 && k == 1) __mbarrier_inval(&bar);
#endif  // BUG
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  rounds<<<1, 64>>>(data);
  cudaFree(data);
}
