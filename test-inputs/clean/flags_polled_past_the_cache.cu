// A load with .cg polls a flag as a volatile load does.
__device__ unsigned peek(const unsigned* flag) {
  unsigned value;
  asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(value) : "l"(flag));
  return value;
}

__global__ void meet(unsigned* flags) {
  volatile unsigned* set = flags;
  if (blockIdx.x == 0) {
    while (peek(flags + 1) == 0) {}
    set[1] = 0;
  } else {
    set[1] = 1;
    while (__ldcg(flags + 1) == 1) {}
  }
}

void run(unsigned* flags) { meet<<<2, 1>>>(flags); }
