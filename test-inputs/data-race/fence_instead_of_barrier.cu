// A memory fence stands where a barrier is needed before the mirrored read.
template <typename T>
__global__ void mirror(T* x) {
  extern __shared__ __align__(8) unsigned char raw[];
  T* s = reinterpret_cast<T*>(raw);
  s[threadIdx.x] = x[threadIdx.x];  // expect: cuda-data-race
#if BUG
  __threadfence_block();
#else
  __syncthreads();
#endif  // BUG
  x[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];  // expect: cuda-data-race
}

void mirrorRow(double* x, int n) {
  if (n >= 1 && n <= 1024) mirror<<<1, n, n * sizeof(double)>>>(x);
}
