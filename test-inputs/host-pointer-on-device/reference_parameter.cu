// The kernel takes its options by reference, which points at the host stack.
struct Options {
  float start, step;
};

#if BUG
__global__ void ramp(float* x, const Options& options) {  // expect: cuda-host-pointer-on-device
#else
__global__ void ramp(float* x, const Options options) {
#endif  // BUG
  x[threadIdx.x] = options.start + options.step * threadIdx.x;  // expect: cuda-host-pointer-on-device
}

int main() {
  Options options{1.f, 0.5f};
  float* x;
  cudaMalloc(&x, 64 * sizeof(float));
  ramp<<<1, 64>>>(x, options);  // expect: cuda-host-pointer-on-device
  return cudaDeviceSynchronize() != cudaSuccess;
}
