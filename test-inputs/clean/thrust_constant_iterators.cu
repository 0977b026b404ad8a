// Every iterator of a device vector leads into it.
// gap: library-call
#include <thrust/device_vector.h>
#include <thrust/scan.h>

void prefixSums(thrust::device_vector<int> &values) {
  thrust::inclusive_scan(values.cbegin(), values.cend(), values.begin());
  thrust::inclusive_scan(values.erase(values.begin()), values.end(), values.begin());
}
