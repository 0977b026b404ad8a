// The library defines data_ptr for int64_t, which is long only on Linux.
// message: relies on 'long' being 'int64_t'
#include <cstdint>

struct Tensor {
  template <typename T> T* data_ptr() const;
};
template <typename Index>
__global__ void bump(Index* ids) { ids[threadIdx.x] += 1; }

void run(const Tensor& ids) {
#if BUG
  bump<<<1, 32>>>(ids.data_ptr<long>());  // expect: cuda-type-size-mismatch
#else
  bump<<<1, 32>>>(ids.data_ptr<int64_t>());
#endif  // BUG
}
