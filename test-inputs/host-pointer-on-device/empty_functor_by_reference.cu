// A functor with no members is not read when it is called.
#include <thrust/functional.h>

#if BUG
struct Change {
  float by = 2;
  __device__ float operator()(float x) const { return by * x; }
};
#else
using Change = thrust::identity<float>;
#endif  // BUG

__global__ void apply(float* x, const Change& change) { x[threadIdx.x] = change(x[threadIdx.x]); }

void run(float* x) {
  apply<<<1, 32>>>(x, Change());  // expect: cuda-host-pointer-on-device
}
