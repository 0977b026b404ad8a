// Nothing in the kernel asks for more than a warp, and with one no two threads meet.
__global__ void spread(const int* in, int* out) {
  const int row = threadIdx.x / 8, column = threadIdx.x % 8;
  out[blockIdx.x * 32 + column * 4 + row] = in[threadIdx.x];
}
