// A first look that only saves the atomic is harmless.
// message: test what the atomic returns instead
__global__ void book(int* seats, int* booked) {
  if (*seats <= 0) return;  // expect: cuda-data-race
#if BUG
  atomicSub(seats, 1);
#else
  if (atomicSub(seats, 1) <= 0) return;
#endif  // BUG
  booked[threadIdx.x] = 1;
}

void run(int* seats, int* booked) { book<<<1, 64>>>(seats, booked); }
