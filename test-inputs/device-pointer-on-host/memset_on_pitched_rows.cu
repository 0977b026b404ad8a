// The C library's memset clears the rows of a pitched device allocation.
#include <cstring>

int main() {
  const int width = 100, height = 20;
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, width, height);
  for (int y = 0; y < height; ++y) {
#if BUG
    std::memset(image + y * pitch, 0, width);  // expect: cuda-device-pointer-on-host
#else
    cudaMemset(image + y * pitch, 0, width);
#endif  // BUG
  }
  return cudaFree(image) != cudaSuccess;
}
