#include "common.cuh"

#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

std::vector<int> ranking(const std::vector<float> &scores) {
  thrust::device_vector<float> keys(scores.begin(), scores.end());
  thrust::device_vector<int> order(keys.size());
  thrust::sequence(order.begin(), order.end());
  thrust::sort_by_key(keys.begin(), keys.end(), order.begin());
  std::vector<int> result(order.size());
  thrust::copy(order.begin(), order.end(), result.begin());
  return result;
}
