// An untyped buffer is filled from doubles and read by the kernel as floats.
#include <vector>

__global__ void halve(const void* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = static_cast<const float*>(in)[i] / 2;  // expect: cuda-type-size-mismatch
}

int main() {
  const int n = 300;
#if BUG
  std::vector<double> samples(n, 1.5);  // expect: cuda-type-size-mismatch
#else
  std::vector<float> samples(n, 1.5f);
#endif  // BUG
  void* in;
  cudaMalloc(&in, n * sizeof(samples[0]));
  cudaMemcpy(in, samples.data(), n * sizeof(samples[0]), cudaMemcpyHostToDevice);  // expect: cuda-type-size-mismatch
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  halve<<<3, 128>>>(in, out, n);  // expect: cuda-type-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
