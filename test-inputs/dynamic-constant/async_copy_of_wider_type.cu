// An asynchronous copy sends 32 doubles to a symbol that holds 32 floats.
__constant__ float coefficients[32];

template <typename T, int N>
void setCoefficients(const T (&values)[N], cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(coefficients, values, sizeof values, 0, cudaMemcpyHostToDevice, stream);  // expect: cuda-dynamic-constant | cuda-byte-count
  cudaStreamSynchronize(stream);
}

int main() {
#if BUG
  const double values[32] = {1, 2, 1};
#else
  const float values[32] = {1, 2, 1};
#endif  // BUG
  setCoefficients(values, 0);  // expect: cuda-dynamic-constant | cuda-byte-count
  return cudaGetLastError() != cudaSuccess;
}
