// message: 'values[1000]'
#include <vector>

__global__ void gather(const int* indices, const float* values, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = values[indices[i]];  // expect: cuda-out-of-bounds
}

void run(const float* host, float* out) {
  std::vector<int> indices(1000);
  for (int i = 0; i < 1000; ++i)
#if BUG
    indices[i] = 1000 - i;
#else
    indices[i] = 999 - i;
#endif  // BUG
  int* onDevice;
  float* values;
  cudaMalloc(&onDevice, 1000 * sizeof(int));
  cudaMalloc(&values, 1000 * sizeof(float));
  cudaMemcpy(onDevice, indices.data(), 1000 * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(values, host, 1000 * sizeof(float), cudaMemcpyHostToDevice);
  gather<<<10, 100>>>(onDevice, values, out);
  cudaFree(onDevice);
  cudaFree(values);
}
