// The dynamic size is the thread count, chosen at run time, rather than that many elements' bytes.
#include <cstdlib>

template <typename T>
struct SharedMemory {
  __device__ operator T*() {
    extern __shared__ __align__(16) unsigned char raw[];
    return reinterpret_cast<T*>(raw);
  }
};

template <typename T>
__global__ void rotate(T* data) {
  T* s = SharedMemory<T>();
  s[threadIdx.x] = data[threadIdx.x];  // expect: cuda-shared-size-mismatch
  __syncthreads();
  data[threadIdx.x] = s[(threadIdx.x + 1) % blockDim.x];  // expect: cuda-shared-size-mismatch
}

int main(int argc, char** argv) {
  const int threads = argc > 1 ? std::atoi(argv[1]) : 256;
  if (threads < 1 || threads > 1024) return 2;
  double* data;
  cudaMalloc(&data, threads * sizeof(double));
  cudaMemset(data, 0, threads * sizeof(double));
#if BUG
  rotate<<<1, threads, threads>>>(data);  // expect: cuda-shared-size-mismatch
#else
  rotate<<<1, threads, threads * sizeof(double)>>>(data);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
