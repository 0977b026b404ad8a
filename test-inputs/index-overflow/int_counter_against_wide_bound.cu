// The grid-stride counter is an int, which wraps before it reaches a length of three billion.
__global__ void clear(char* bytes, long long n) {
#if BUG
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)  // expect: cuda-index-overflow
#else
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
#endif  // BUG
    bytes[i] = 0;  // expect: cuda-index-overflow
}

void clearThreeBillion(char* bytes) { clear<<<1024, 256>>>(bytes, 3000000000LL); }
