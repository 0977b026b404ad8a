#include "common.cuh"

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

struct SquaredDistance {
  float centre;
  __host__ __device__ float operator()(float x) const { return (x - centre) * (x - centre); }
};

float variance(const thrust::device_vector<float> &samples) {
  const float mean = thrust::reduce(samples.begin(), samples.end()) / samples.size();
  return thrust::transform_reduce(samples.begin(), samples.end(), SquaredDistance{mean}, 0.f,
                                  thrust::plus<float>()) / samples.size();
}
