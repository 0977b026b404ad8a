// warpSize looks like a constant, but nvcc reads it from a register.
// message: 'warpSize'
__global__ void stage(float* x) {
#if BUG
  __shared__ float lane[warpSize];  // expect: cuda-device-vla
#else
  __shared__ float lane[32];
#endif  // BUG
  lane[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = lane[threadIdx.x];
}

void run(float* x) { stage<<<1, 32>>>(x); }
