// Device memory is owned by a unique_ptr whose default deleter calls delete[].
#include <memory>

struct DeviceFree {
  void operator()(void* p) const { cudaFree(p); }
};

int main() {
  float* raw;
  cudaMalloc(&raw, 256 * sizeof(float));
#if BUG
  std::unique_ptr<float[]> owner(raw);  // expect: cuda-allocation-lifetime
#else
  std::unique_ptr<float[], DeviceFree> owner(raw);
#endif  // BUG
  cudaMemset(owner.get(), 0, 256 * sizeof(float));
  return cudaDeviceSynchronize() != cudaSuccess;  // expect: cuda-allocation-lifetime
}  // expect: cuda-allocation-lifetime
