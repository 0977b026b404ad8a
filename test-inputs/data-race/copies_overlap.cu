// Each thread's copy runs into its neighbour's record.
__global__ void pack(char* to, const char* from) {
#if BUG
  memcpy(to + 6 * threadIdx.x, from + 8 * threadIdx.x, 8);  // expect: cuda-data-race
#else
  memcpy(to + 6 * threadIdx.x, from + 8 * threadIdx.x, 6);
#endif  // BUG
}

void run(char* to, const char* from) { pack<<<1, 64>>>(to, from); }
