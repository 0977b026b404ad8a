// A lambda from a host function is handed to a kernel without __device__.
// flags: -std=c++17 -arch=sm_90 --extended-lambda
// message: a lambda that is compiled only for the host
template <typename Body>
__global__ void forEach(Body body) { body(threadIdx.x); }  // expect: cuda-host-call-on-device

void clear(int* x) {
#if BUG
  forEach<<<1, 32>>>([=](int i) { x[i] = 0; });
#else
  forEach<<<1, 32>>>([=] __device__(int i) { x[i] = [] { return 0; }(); });
#endif  // BUG
}
