// The two bounds tests are joined with ||, so threads below the image pass the guard.
struct Image {
  unsigned char* pixels;
  int width, height;
  __device__ unsigned char& at(int x, int y) const { return pixels[y * width + x]; }  // expect: cuda-out-of-bounds
};

__global__ void whiten(Image image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
#if BUG
  if (x < image.width || y < image.height) image.at(x, y) = 255;  // expect: cuda-out-of-bounds
#else
  if (x < image.width && y < image.height) image.at(x, y) = 255;
#endif  // BUG
}

int main() {
  Image image{nullptr, 100, 50};
  cudaMalloc(&image.pixels, image.width * image.height);
  whiten<<<dim3(7, 4), dim3(16, 16)>>>(image);  // expect: cuda-out-of-bounds
  return cudaDeviceSynchronize() != cudaSuccess;
}
