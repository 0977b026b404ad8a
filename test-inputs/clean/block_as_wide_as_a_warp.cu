// No launch is in sight. With rows of 32 threads and one row of blocks, each
// column has one writer.
__global__ void columnSums(const float *in, float *out, int rows, int columns) {
  __shared__ float partial[256];
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < rows; r += gridDim.y * blockDim.y)
    sum += in[r * columns + column];
  partial[t] = sum;
  for (int half = 128; half >= 32; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t < 32 && column < columns) out[column] = partial[t];
}
