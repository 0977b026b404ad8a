// Sums an array. It compiles without a warning and works on older GPUs, but the
// block grew for newer ones and the shared array did not.
#include <cstdio>
#include <vector>

__global__ void sum(const float *in, float *total, int n) {
  __shared__ float partial[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride)
      partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(total, partial[0]);
}

int main() {
  const int n = 1 << 20;
  std::vector<float> values(n, 1.0f);
  float *in, *total;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaMemcpy(in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(float));

  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  int threads = prop.major >= 8 ? 256 : 128;
  sum<<<(n + threads - 1) / threads, threads>>>(in, total, n);

  float result;
  cudaMemcpy(&result, total, sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("%.0f\n", result);
  cudaFree(in);
  cudaFree(total);
}
