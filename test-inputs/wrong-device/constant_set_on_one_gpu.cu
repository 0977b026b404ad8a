// Each GPU has its own copy of a constant.
__constant__ float gain;

__global__ void fill(float* x) { x[threadIdx.x] = gain; }

int main() {
  const float two = 2;
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
#if BUG
    if (gpu == 0) cudaMemcpyToSymbol(gain, &two, sizeof two);
#else
    cudaMemcpyToSymbol(gain, &two, sizeof two);
#endif  // BUG
    float* x;
    cudaMalloc(&x, 32 * sizeof(float));
    fill<<<1, 32>>>(x);  // expect: cuda-wrong-device
    cudaFree(x);
  }
}
