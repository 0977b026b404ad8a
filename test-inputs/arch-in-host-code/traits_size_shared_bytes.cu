// The host sizes shared memory for one stage while device code, seeing __CUDA_ARCH__, uses two.
struct Tuning {
#if BUG
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800  // expect: cuda-arch-in-host-code
  static constexpr int stages = 2;  // expect: cuda-arch-in-host-code
#else
  static constexpr int stages = 1;  // expect: cuda-arch-in-host-code
#endif
#else
  static constexpr int stages = 2;
#endif  // BUG
};

__global__ void smooth(float* x) {
  extern __shared__ float ring[];
  for (int step = 0; step < Tuning::stages; ++step) {  // expect: cuda-arch-in-host-code
    float* stage = ring + step * blockDim.x;
    stage[threadIdx.x] = x[threadIdx.x];  // expect: cuda-arch-in-host-code | cuda-shared-size-mismatch
    __syncthreads();
    x[threadIdx.x] += stage[threadIdx.x ^ 1];
  }
}

void run(float* x) {
  const size_t bytes = Tuning::stages * 256 * sizeof(float);  // expect: cuda-arch-in-host-code
  smooth<<<1, 256, bytes>>>(x);  // expect: cuda-arch-in-host-code | cuda-shared-size-mismatch
}
