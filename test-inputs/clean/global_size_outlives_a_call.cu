// The length is a multiple of the block. A call that could change it does not make it arbitrary.
int length;
void report(const char* stage);

__global__ void clear(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0.f;
}

int main(int argc, char**) {
  length = argc * 4096;
  report("sized");
  report("allocating");
  float* x;
  cudaMalloc(&x, length * sizeof(float));
  clear<<<length / 128, 128>>>(x, length);
  return cudaDeviceSynchronize() != cudaSuccess;
}
