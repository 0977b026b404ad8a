// nvcc accepts a throw in a plain constexpr function, but not once it has a device specifier.
// flags: -std=c++17 -arch=sm_90 --expt-relaxed-constexpr
#if BUG
__host__ __device__ constexpr int positive(int n) { return n > 0 ? n : throw n; }  // expect: cuda-device-exception
#else
constexpr int positive(int n) { return n > 0 ? n : throw n; }
#endif  // BUG

__global__ void fill(int* x) {
  constexpr int value = positive(4);
  x[threadIdx.x] = value;
}
