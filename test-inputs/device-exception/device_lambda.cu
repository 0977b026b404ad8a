// A device lambda throws; the host lambda beside it may.
// flags: -std=c++17 -arch=sm_90 --extended-lambda
// message: 'throw' in a device lambda
#include <stdexcept>

template <typename Body>
__global__ void forEach(Body body) { body(threadIdx.x); }

void invert(float* x, int n) {
  auto require = [](bool ok) { if (!ok) throw std::runtime_error("size"); };
  require(n == 32);
  forEach<<<1, 32>>>([=] __device__(int i) {
#if BUG
    if (x[i] == 0) throw std::domain_error("zero");  // expect: cuda-device-exception
#else
    if (x[i] == 0) return;
#endif  // BUG
    x[i] = 1 / x[i];
  });
}
