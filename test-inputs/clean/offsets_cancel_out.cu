// The launch shifts the pointer by one float and the kernel by three more, which is aligned again.
__global__ void clearQuads(float* x) {
  reinterpret_cast<float4*>(x + 3)[threadIdx.x] = make_float4(0, 0, 0, 0);
}

__global__ void clearTriples(float* x) { reinterpret_cast<float3*>(x)[threadIdx.x] = make_float3(0, 0, 0); }

int main() {
  float* x;
  cudaMalloc(&x, 132 * sizeof(float));
  clearQuads<<<1, 32>>>(x + 1);
  clearTriples<<<1, 32>>>(x + 1);
  return cudaDeviceSynchronize() != cudaSuccess;
}
