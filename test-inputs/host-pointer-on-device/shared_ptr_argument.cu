// make_shared allocates on the host's heap.
#include <memory>

struct Settings {
  float gain;
};
__global__ void apply(const Settings* settings, float* x) { x[threadIdx.x] *= settings->gain; }

void applyAll(const Settings* onDevice, float* x) {
  auto settings = std::make_shared<Settings>();
#if BUG
  apply<<<1, 32>>>(settings.get(), x);  // expect: cuda-host-pointer-on-device
#else
  apply<<<1, 32>>>(onDevice, x);
#endif  // BUG
}
