// An output range of Thrust starts too late for all its elements.
#include <thrust/device_vector.h>
#include <thrust/scan.h>

void offsets(int n) {
#if BUG
  thrust::device_vector<int> counts(n), starts(n);
#else
  thrust::device_vector<int> counts(n), starts(n + 1);
#endif  // BUG
  thrust::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1);  // expect: cuda-byte-count
}
