// nvcc compiles a __host__ __device__ function for the device even if only the host calls it.
// message: 'throw' in __host__ __device__ function 'half'
#include <stdexcept>
#include <string>

inline __host__ __device__ int half(int n) {
#if BUG
  if (n % 2) throw std::invalid_argument("odd: " + std::to_string(n));  // expect: cuda-device-exception
#else
 #ifndef __CUDA_ARCH__
  if (n % 2) throw std::invalid_argument("odd: " + std::to_string(n));
 #endif
#endif  // BUG
  return n / 2;
}

int main() { return half(0); }
