// A placement new writes its object, unless it initialises nothing.
#include <new>

struct Range {
  int first, last;
};
struct Counter {
  __device__ explicit Counter(int start) : count(start) {}
  int count;
};

__global__ void build(Range* one, Range* many, Counter* counters) {
  new (counters + threadIdx.x) Counter(1);
  if (threadIdx.x != 0) return;
  new (many) Range[32]();
#if BUG
  new (one) Range;
#else
  new (one) Range{0, 8};
#endif  // BUG
}

__global__ void use(const Range* one, const Range* many, const Counter* counters, int* out) {
  out[threadIdx.x] = one->last + many[threadIdx.x].last + counters[threadIdx.x].count;
}

int main() {
  Range *one, *many;
  Counter* counters;
  int* out;
  cudaMalloc(&one, sizeof(Range));
  cudaMalloc(&many, 32 * sizeof(Range));
  cudaMalloc(&counters, 32 * sizeof(Counter));
  cudaMalloc(&out, 32 * sizeof(int));
  build<<<1, 32>>>(one, many, counters);
  use<<<1, 32>>>(one, many, counters, out);  // expect: cuda-uninitialized-global
}
