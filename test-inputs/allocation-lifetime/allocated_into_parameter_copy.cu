// The helper allocates into its own copy of the pointer, so the caller launches with null.
#if BUG
static void allocate(float* p, int n) {  // expect: cuda-allocation-lifetime
#else
static void allocate(float*& p, int n) {
#endif  // BUG
  cudaMalloc(&p, n * sizeof(float));  // expect: cuda-allocation-lifetime
}  // expect: cuda-allocation-lifetime

__global__ void fill(float* x) { x[threadIdx.x] = 1.f; }  // expect: cuda-allocation-lifetime

int main() {
  float* x = nullptr;
  allocate(x, 128);  // expect: cuda-allocation-lifetime
  fill<<<1, 128>>>(x);  // expect: cuda-allocation-lifetime
  return cudaDeviceSynchronize() != cudaSuccess;
}
