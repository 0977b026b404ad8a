// A shared size that rests on a guess does not tell which block is meant.
__global__ void __launch_bounds__(64) exchange(int* out) {
  extern __shared__ int slots[];
  const int own = (threadIdx.y % 2) * 32 + threadIdx.x;
  slots[own] = threadIdx.y;  // expect: cuda-data-race
#if BUG
#else
  __syncthreads();
#endif  // BUG
  out[own] = slots[own ^ 32];  // expect: cuda-data-race
}

int lanes(), threads();

void run(int* out) {
  const int width = lanes(), rows = threads() / width;
  if (width * rows == 64) exchange<<<1, dim3(width, rows), threads() % 64 + rows * 32>>>(out);
}
