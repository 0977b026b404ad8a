// Clearing no rows touches nothing, so the pointer may be null.
struct Matrix {
  float *data = nullptr;
  int rows = 0, columns = 0, stride = 0;
  void clear() { cudaMemset2D(data, stride * sizeof(float), 0, columns * sizeof(float), rows); }
};

void start() {
  Matrix m;
  m.clear();
}
