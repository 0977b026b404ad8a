// The block is the row width rounded up to a power of two, which is 2,048 for 1,500 columns.
__global__ void scaleRows(float* m, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x) m[blockIdx.x * width + c] *= 2.f;
}

class Matrix {
 public:
  Matrix(int rows, int cols) : rows_(rows), cols_(cols) {
    cudaMalloc(&data_, sizeof(float) * rows * cols);
    cudaMemset(data_, 0, sizeof(float) * rows * cols);
  }
  ~Matrix() { cudaFree(data_); }
  void scale() {
    int threads = 32;
#if BUG
    while (threads < cols_) threads <<= 1;  // expect: cuda-launch-limits
#else
    while (threads < cols_ && threads < 1024) threads <<= 1;
#endif  // BUG
    scaleRows<<<rows_, threads>>>(data_, cols_);  // expect: cuda-launch-limits
  }

 private:
  float* data_;
  int rows_, cols_;
};

int main() {
  Matrix m(8, 1500);
  m.scale();  // expect: cuda-launch-limits
  return cudaDeviceSynchronize() != cudaSuccess;
}
