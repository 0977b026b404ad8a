// Each kernel pointer is stored with the block size that its shared array was made for.
template <int Threads>
__global__ void mirror(int* x) {
  __shared__ int s[Threads];
  s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = s[Threads - 1 - threadIdx.x];
}

struct Variant {
  void (*kernel)(int*);
  int threads;
};

int main(int argc, char**) {
  const Variant variants[] = {{mirror<64>, 64}, {mirror<256>, 256}, {mirror<1024>, 1024}};
  const Variant& chosen = variants[argc % 3];
  int* x;
  cudaMalloc(&x, chosen.threads * sizeof(int));
  cudaMemset(x, 0, chosen.threads * sizeof(int));
  chosen.kernel<<<1, chosen.threads>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess;
}
