// Two warps take turns. The first gives itself the first turn by arriving before it waits.
__global__ void alternate(int* out) {
  __shared__ int count;
  const int warp = threadIdx.x / 32;
  if (warp == 0) {
    if (threadIdx.x == 0) count = 0;
    asm volatile("bar.arrive 1, 64;");
  }
  for (int round = 0; round < 4; ++round) {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + warp));
    if (threadIdx.x % 32 == 0) out[round * 2 + warp] = ++count;
    asm volatile("bar.arrive %0, 64;" ::"r"(2 - warp));
  }
}

void run(int* out) { alternate<<<1, 64>>>(out); }
