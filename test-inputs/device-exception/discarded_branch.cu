// nvcc rejects a throw even in a branch that if constexpr discards.
template <typename T>
__device__ T twice(T x) {
  if constexpr (sizeof(T) > 8) {
#if BUG
    throw "too wide";  // expect: cuda-device-exception
#else
    __trap();
#endif  // BUG
  }
  return x + x;
}

__global__ void scale(float* x) { x[threadIdx.x] = twice(x[threadIdx.x]); }
