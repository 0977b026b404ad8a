// Layers are counted from 1, so the last one is copied to an offset past the end of the symbol.
constexpr int kLayers = 4, kWidth = 16;
__constant__ float bias[kLayers * kWidth];

static void upload(int layer, const float* values) {
  const size_t bytes = kWidth * sizeof(float);
  cudaMemcpyToSymbol(bias, values, bytes, layer * bytes);  // expect: cuda-dynamic-constant
}

int main() {
  float values[kWidth] = {};
#if BUG
  for (int layer = 1; layer <= kLayers; ++layer) upload(layer, values);  // expect: cuda-dynamic-constant
#else
  for (int layer = 0; layer < kLayers; ++layer) upload(layer, values);
#endif  // BUG
  return cudaGetLastError() != cudaSuccess;
}
