// The optional buffer is allocated, used and freed under the same condition.
__global__ void shift(float* x, const float* bias) { x[threadIdx.x] = bias ? bias[threadIdx.x] : 0.f; }

void initialise(float* x, const float* hostBias) {
  const bool biased = hostBias != nullptr;
  float* bias = nullptr;
  if (biased) {
    cudaMalloc(&bias, 64 * sizeof(float));
    cudaMemcpy(bias, hostBias, 64 * sizeof(float), cudaMemcpyHostToDevice);
  }
  shift<<<1, 64>>>(x, bias);
  if (biased) cudaFree(bias);
}

int main(int argc, char**) {
  const float bias[64] = {1.f};
  float* x;
  cudaMalloc(&x, 64 * sizeof(float));
  initialise(x, argc > 1 ? bias : nullptr);
  return cudaDeviceSynchronize() != cudaSuccess;
}
