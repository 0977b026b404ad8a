// message: main.cpp:
// message: api.cpp:
__global__ void multiply(float* values, int n, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= factor;
}

void scale(float* values, int n, float factor) {
  multiply<<<(n + 255) / 256, 256>>>(values, n, factor);  // expect: cuda-host-pointer-on-device
}
