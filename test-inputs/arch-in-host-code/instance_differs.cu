// A constant that depends on __CUDA_ARCH__ picks the instance, so the host launches one that the device pass never compiled.
#if BUG
#ifdef __CUDA_ARCH__  // expect: cuda-arch-in-host-code
constexpr int kUnroll = 4;  // expect: cuda-arch-in-host-code
#else
constexpr int kUnroll = 1;  // expect: cuda-arch-in-host-code
#endif
#else
constexpr int kUnroll = 4;
#endif  // BUG

template <int Unroll>
__global__ void clear(float* x, int n) {
#pragma unroll Unroll
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0.f;
}

int main() {
  float* x;
  cudaMalloc(&x, 1000 * sizeof(float));
  clear<kUnroll><<<1, 128>>>(x, 1000);  // expect: cuda-arch-in-host-code
  return cudaDeviceSynchronize() != cudaSuccess;
}
