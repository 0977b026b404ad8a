// The cast hides that cudaMalloc is given the pointer rather than its address.
// fix: required
int main() {
  float* x = nullptr;
#if BUG
  cudaMalloc((void**)x, 64 * sizeof(float));  // expect: cuda-allocation-lifetime
#else
  cudaMalloc((void**)&x, 64 * sizeof(float));
#endif  // BUG
  cudaMemset(x, 0, 64 * sizeof(float));
}
