// The one variable is used again, but the vector keeps every buffer.
#include <vector>

void allocateLayers(std::vector<float*>& layers, int count, int width) {
  float* layer;
  for (int i = 0; i < count; ++i) {
    cudaMalloc(&layer, width * sizeof(float));
    layers.push_back(layer);
  }
}
