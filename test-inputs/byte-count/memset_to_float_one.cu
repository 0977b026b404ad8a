// cudaMemset sets bytes, so it cannot fill floats with 1.0f.
__global__ void fill(float* x, float value) { x[threadIdx.x] = value; }

int main() {
  float* weights;
  cudaMalloc(&weights, 256 * sizeof(float));
#if BUG
  cudaMemset(weights, 1.0f, 256 * sizeof(float));  // expect: cuda-byte-count
#else
  fill<<<1, 256>>>(weights, 1.0f);
#endif  // BUG
  float first;
  cudaMemcpy(&first, weights, sizeof first, cudaMemcpyDeviceToHost);
  return first != 1.0f;
}
