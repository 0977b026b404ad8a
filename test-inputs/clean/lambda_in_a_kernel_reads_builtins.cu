// A lambda in a kernel is device code, though it has no specifier.
__device__ int limit;

template <typename F> __device__ void apply(F f) { f(1); }

__global__ void mark(int *out) {
  apply([&](auto step) { out[blockIdx.x * blockDim.x + threadIdx.x] = limit + step; });
}

__host__ __device__ int lane() { return threadIdx.x % 32; }
