// A shared array in a kernel template is sized with blockDim.x.
// message: 'blockDim.x'
template <typename T>
__global__ void reverse(T* x) {
#if BUG
  __shared__ T tile[blockDim.x];  // expect: cuda-device-vla
#else
  extern __shared__ T tile[];
#endif  // BUG
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

void run(float* x) { reverse<<<1, 64, 64 * sizeof(float)>>>(x); }
