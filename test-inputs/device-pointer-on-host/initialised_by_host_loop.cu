// A host loop fills memory that came from cudaMalloc.
#define CHECK(call)                      \
  do {                                   \
    if ((call) != cudaSuccess) return 1; \
  } while (0)

int main(int argc, char**) {
  const int n = 100 * argc;
  float* x = nullptr;
#if BUG
  CHECK(cudaMalloc(&x, n * sizeof(float)));
#else
  CHECK(cudaMallocManaged(&x, n * sizeof(float)));
#endif  // BUG
  for (float* p = x; p != x + n; ++p) *p = 1.f;  // expect: cuda-device-pointer-on-host
  CHECK(cudaFree(x));
}
