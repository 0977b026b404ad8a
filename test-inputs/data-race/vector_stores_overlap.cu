// Each thread stores a float4 and then a scalar one place too far, inside the next thread's vector.
__global__ void writeRecords(float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  reinterpret_cast<float4*>(out)[i] = make_float4(i, i, i, 0.f);  // expect: cuda-data-race
#if BUG
  out[4 * i + 4] = -1.f;  // expect: cuda-data-race
#else
  out[4 * i + 3] = -1.f;
#endif  // BUG
}

int main() {
  float* out;
  cudaMalloc(&out, 1024 * sizeof(float));
  writeRecords<<<2, 96>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
