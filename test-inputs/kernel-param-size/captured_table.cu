// A lambda captures a 40,000-byte table by value, and the closure is the kernel's argument.
// flags: -std=c++17 -arch=sm_90 --extended-lambda
// message: 40,008 bytes
struct Table { float value[10000]; };

template <typename Body>
__global__ void forEach(Body body) { body(threadIdx.x); }  // expect: cuda-kernel-param-size

void apply(const Table& host, const Table* device, float* out) {
#if BUG
  forEach<<<1, 32>>>([=] __device__(int i) { out[i] = host.value[i]; });
#else
  forEach<<<1, 32>>>([=] __device__(int i) { out[i] = device->value[i]; });
#endif  // BUG
}
