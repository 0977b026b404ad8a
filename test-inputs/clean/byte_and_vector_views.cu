// A buffer of floats is deliberately viewed as bytes, as words of the same width and as vectors.
__global__ void checksum(const unsigned char* bytes, unsigned* sum) { atomicAdd(sum, bytes[threadIdx.x]); }
__global__ void clearSigns(unsigned* bits) { bits[threadIdx.x] &= 0x7fffffffu; }
__global__ void copy16(const uint4* from, uint4* to) { to[threadIdx.x] = from[threadIdx.x]; }

int main() {
  float host[64] = {-1.f, 2.f};
  float* a;
  cudaMalloc(&a, 64 * sizeof(float));
  float* b;
  cudaMalloc(&b, 64 * sizeof(float));
  unsigned* sum;
  cudaMalloc(&sum, sizeof(unsigned));
  cudaMemset(sum, 0, sizeof(unsigned));
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  checksum<<<1, 256>>>(reinterpret_cast<unsigned char*>(a), sum);
  clearSigns<<<1, 64>>>(reinterpret_cast<unsigned*>(a));
  copy16<<<1, 16>>>(reinterpret_cast<uint4*>(a), reinterpret_cast<uint4*>(b));
  cudaMemcpy(host, b, sizeof host, cudaMemcpyDeviceToHost);
  return host[0] != 1.f;
}
