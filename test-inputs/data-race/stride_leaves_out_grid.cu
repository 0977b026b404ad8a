// The loop starts at the global index but strides by one block, so blocks update the same elements.
struct AddOne {
  __device__ void operator()(float& v) const { v += 1.f; }  // expect: cuda-data-race
};

template <typename Op>
__global__ void forEach(float* x, size_t n, Op op) {
#if BUG
  const size_t stride = blockDim.x;  // expect: cuda-data-race
#else
  const size_t stride = size_t(gridDim.x) * blockDim.x;
#endif  // BUG
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) op(x[i]);  // expect: cuda-data-race
}

int main() {
  const size_t n = 100000;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  forEach<<<20, 256>>>(x, n, AddOne{});
  return cudaDeviceSynchronize() != cudaSuccess;
}
