// With another device system, a device vector is host memory.
// flags: -std=c++17 -arch=sm_90 -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
#include <thrust/device_vector.h>

int main() {
  thrust::device_vector<int> x(4, 1);
  return *thrust::raw_pointer_cast(x.data());
}
