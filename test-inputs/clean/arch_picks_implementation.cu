// __CUDA_ARCH__ only picks how a __host__ __device__ function computes one and the same value.
__host__ __device__ inline int bitsSet(unsigned v) {
#ifdef __CUDA_ARCH__
  return __popc(v);
#else
  int count = 0;
  for (; v; v &= v - 1) ++count;
  return count;
#endif
}

__global__ void listChannels(unsigned mask, int* out) {
  if (threadIdx.x < bitsSet(mask)) out[threadIdx.x] = threadIdx.x;
}

int main() {
  const unsigned mask = 0xf0f0;
  int* out;
  cudaMalloc(&out, bitsSet(mask) * sizeof(int));
  listChannels<<<1, bitsSet(mask)>>>(mask, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
