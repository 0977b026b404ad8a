// Two warpgroups ask for more registers than the third gives up.
// message: ask for 66,560 registers in all, but it has at most 64,512
// flags: -std=c++17 -arch=sm_90a

__global__ void __launch_bounds__(384) roles(int *data) {
  if (threadIdx.x < 128) {
#if BUG
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
#else
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
#endif  // BUG
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(240));  // expect: cuda-launch-limits
    data[threadIdx.x] = 0;
  }
}

int main() {
  int *data;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  roles<<<1, 384>>>(data);
  cudaFree(data);
}
