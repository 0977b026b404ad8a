// A cooperative launch points at a one-byte bool for a parameter of type int.
__global__ void setSigns(int* x, int negative) { x[blockIdx.x * blockDim.x + threadIdx.x] = negative ? -1 : 1; }

int main(int argc, char**) {
  int* x;
  cudaMalloc(&x, 256 * sizeof(int));
#if BUG
  bool negative = argc > 1;  // expect: cuda-type-size-mismatch
#else
  int negative = argc > 1;
#endif  // BUG
  void* args[2];
  args[0] = &x;
  args[1] = &negative;  // expect: cuda-type-size-mismatch
  cudaLaunchCooperativeKernel((void*)setSigns, 2, 128, args);  // expect: cuda-type-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
