// Two extern __shared__ arrays share their bytes, but a barrier ends the first one's use before the second's begins.
__global__ void twoPhases(float* values, int* labels) {
  extern __shared__ float floats[];
  extern __shared__ int ints[];
  const int t = threadIdx.x, other = blockDim.x - 1 - t;
  floats[t] = values[t];
  __syncthreads();
  values[t] = floats[other];
  __syncthreads();
  ints[t] = labels[t];
  __syncthreads();
  labels[t] = ints[other];
}

int main() {
  float* values;
  cudaMalloc(&values, 96 * sizeof(float));
  int* labels;
  cudaMalloc(&labels, 96 * sizeof(int));
  cudaMemset(values, 0, 96 * sizeof(float));
  cudaMemset(labels, 0, 96 * sizeof(int));
  twoPhases<<<1, 96, 96 * sizeof(float)>>>(values, labels);
  return cudaDeviceSynchronize() != cudaSuccess;
}
