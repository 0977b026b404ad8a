struct Arena {
  void* take(size_t bytes);
  void give(void* memory);
};
struct Column {
  int size() const;
  float* data() const;
};
void smooth(const float* in, float* out, int n, cudaStream_t stream);
void complain(const char* what);
#define CHECKED(test, text) do { if (!(test)) complain(text); } while (0)
#define REQUIRE(condition) CHECKED(condition, #condition)

__global__ void clear(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if BUG
  if (i <= n) x[i] = 0;  // expect: cuda-out-of-bounds
#else
  if (i < n) x[i] = 0;
#endif  // BUG
}

void clearAll(const Column& column) {
  clear<<<(column.size() + 127) / 128, 128>>>(column.data(), column.size());
}

void filter(Arena& arena, float* out) {
#if BUG
  float* in = static_cast<float*>(arena.take(100 * sizeof(float)));
#else
  float* in = static_cast<float*>(arena.take(102 * sizeof(float)));
#endif  // BUG
#if BUG
  cudaMemset(in, 0, 100 * sizeof(float));
#else
  cudaMemset(in, 0, 102 * sizeof(float));
#endif  // BUG
  smooth(in, out, 100, 0);  // expect: cuda-library-argument
#if BUG
  arena.give(in);
#else
#endif  // BUG
  cudaMemset(in, 0, sizeof(float));  // expect: cuda-allocation-lifetime
}

__global__ void stage(float* x) {
  __shared__ float tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // expect: cuda-shared-size-mismatch
}

void stageAll(float* x, int threads) {
#if BUG
  REQUIRE(threads == 128);
#else
  REQUIRE(threads == 64);
#endif  // BUG
  stage<<<1, threads>>>(x);
}
