// Every instance that is tried of a template lacks the barrier.
// message: nothing instantiates this template
// gap: no-instance
struct Row { int cells[4]; };

template <typename T, int Threads, bool Clears = false>
__global__ void shift(T* x) {
  static_assert(Threads >= 128);
  // Clang makes this assignment with a built-in function.
  struct { Row row; T value; } a = {}, b = {};
  a = b;
  __shared__ T stage[Threads];
  stage[threadIdx.x] = x[threadIdx.x];
#if BUG
#else
  __syncthreads();
#endif  // BUG
  x[threadIdx.x] = stage[(threadIdx.x + 1) % Threads];  // expect: cuda-data-race
}
