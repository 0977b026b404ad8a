// sizeof measures the vector object, not its elements.
#include <vector>

void upload(float* device) {
  std::vector<float> values(100);
#if BUG
  cudaMemcpy(device, values.data(), sizeof(values), cudaMemcpyHostToDevice);  // expect: cuda-byte-count
#else
  cudaMemcpy(device, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
#endif  // BUG
}
