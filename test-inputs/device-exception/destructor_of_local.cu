// The throw is in a destructor; the member that is never instantiated does no harm.
// message: ~Cursor
template <typename T>
struct Cursor {
  T* at;
  __host__ __device__ void unused() { throw 1; }
  __host__ __device__ ~Cursor() noexcept(false) {
#if BUG
    if (!at) throw 0;  // expect: cuda-device-exception
#else
    if (!at) return;
#endif  // BUG
    *at = 0;
  }
};

__global__ void clear(int* x) { Cursor<int> cursor{x + threadIdx.x}; }
