// The block after the last along x is the first of the next row, so nothing is left out.
__global__ void halve(float* x) {
  const int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < 8 * 4 * 256 - 100) x[i] /= 2;
}

void halveAll(float* x) { halve<<<dim3(8, 4), 256>>>(x); }
