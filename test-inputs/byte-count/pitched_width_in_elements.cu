// cudaMallocPitch is given the width in floats rather than bytes.
__global__ void clear(float* image, size_t pitch, int width) {
  float* row = (float*)((char*)image + blockIdx.x * pitch);
  for (int x = threadIdx.x; x < width; x += blockDim.x) row[x] = 0.f;  // expect: cuda-byte-count | cuda-out-of-bounds
}

int main() {
  const int width = 640, height = 48;
  float* image;
  size_t pitch;
#if BUG
  cudaMallocPitch(&image, &pitch, width, height);  // expect: cuda-byte-count
#else
  cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
#endif  // BUG
  clear<<<height, 128>>>(image, pitch, width);  // expect: cuda-byte-count | cuda-out-of-bounds
  return cudaDeviceSynchronize() != cudaSuccess;
}
