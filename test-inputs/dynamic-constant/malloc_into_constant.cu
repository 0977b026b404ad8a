// cudaMalloc stores its result in the host shadow of a __constant__ pointer.
__constant__ float* table;  // expect: cuda-dynamic-constant

__global__ void lookUp(float* out) { out[threadIdx.x] = table[threadIdx.x]; }

int main() {
#if BUG
  cudaMalloc((void**)&table, 64 * sizeof(float));  // expect: cuda-dynamic-constant
#else
  float* storage;
  cudaMalloc(&storage, 64 * sizeof(float));
  cudaMemset(storage, 0, 64 * sizeof(float));
  cudaMemcpyToSymbol(table, &storage, sizeof storage);
#endif  // BUG
  float* out;
  cudaMalloc(&out, 64 * sizeof(float));
  lookUp<<<1, 64>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
