// A tuning loop doubles the block up to 1,024 threads, past the 512 slots of a member of the shared struct.
struct Scratch {
  float values[512];  // expect: cuda-shared-size-mismatch
  int owner;
};

__device__ float neighbour(Scratch& s, float mine) {
  s.values[threadIdx.x] = mine;  // expect: cuda-shared-size-mismatch
  __syncthreads();
  return s.values[threadIdx.x ^ 1];  // expect: cuda-shared-size-mismatch
}

__global__ void pairSums(float* x) {
  __shared__ Scratch scratch;  // expect: cuda-shared-size-mismatch
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float other = neighbour(scratch, x[i]);
  x[i] += other;
}

int main() {
  const int n = 4096;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
#if BUG
  for (int threads = 64; threads <= 1024; threads *= 2)  // expect: cuda-shared-size-mismatch
#else
  for (int threads = 64; threads <= 512; threads *= 2)
#endif  // BUG
    pairSums<<<n / threads, threads>>>(x);  // expect: cuda-shared-size-mismatch
  return cudaDeviceSynchronize() != cudaSuccess;
}
