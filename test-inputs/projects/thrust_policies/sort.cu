// message: thrust::sort runs on the device and writes
// message: thrust::for_each runs on the device and reads 'table'
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <vector>

void sortKeys(int n) {
  std::vector<int> host(n);
#if BUG
  thrust::sort(thrust::device, host.data(), host.data() + n);  // expect: cuda-host-pointer-on-device
#else
  thrust::sort(thrust::host, host.data(), host.data() + n);
#endif  // BUG
}

int total(int n) {
  int* raw;
  cudaMalloc(&raw, n * sizeof(int));
#if BUG
  const int sum = thrust::reduce(raw, raw + n);  // expect: cuda-device-pointer-on-host
#else
  const int sum = thrust::reduce(thrust::device, raw, raw + n);
#endif  // BUG
  cudaFree(raw);
  return sum;
}

struct Lookup {
  const int* entries;
  __device__ void operator()(int& key) const { key = entries[key & 3]; }
};

void translate(thrust::device_vector<int>& keys) {
  const int table[4] = {3, 1, 2, 0};
#if BUG
  thrust::for_each(keys.begin(), keys.end(), Lookup{table});  // expect: cuda-host-pointer-on-device
#else
  thrust::device_vector<int> copy(4);
  thrust::copy(table, table + 4, copy.begin());
  thrust::for_each(keys.begin(), keys.end(), Lookup{thrust::raw_pointer_cast(copy.data())});
#endif  // BUG
}

void afterItsVector(int n) {
#if BUG
  int* raw = thrust::raw_pointer_cast(thrust::device_vector<int>(n).data());
#else
  thrust::device_vector<int> kept(n);
  int* raw = thrust::raw_pointer_cast(kept.data());
#endif  // BUG
  thrust::fill(thrust::device, raw, raw + n, 1);  // expect: cuda-allocation-lifetime
}
