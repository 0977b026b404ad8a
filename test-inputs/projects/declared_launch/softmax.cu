// message: .cuda-tidy:2:
// message: 4 blocks of 512 threads
extern "C" __global__ void softmax_f32(float* rows, int width) {
  __shared__ float row[256];
  const bool inside = threadIdx.x < width;
  row[threadIdx.x] = inside ? rows[blockIdx.x * width + threadIdx.x] : 0;  // expect: cuda-shared-size-mismatch
  __syncthreads();
  if (inside) rows[blockIdx.x * width + threadIdx.x] /= row[0];
}
