// The struct is copied to the device, but its member still points at malloc memory.
#include <cstdlib>

struct Series {
  float* values;
  int count;
};

__global__ void reset(Series* s) {
  if (threadIdx.x < s->count) s->values[threadIdx.x] = 0.f;  // expect: cuda-host-pointer-on-device
}

int main() {
  Series series{nullptr, 100};
#if BUG
  series.values = (float*)std::malloc(100 * sizeof(float));  // expect: cuda-host-pointer-on-device
#else
  cudaMalloc(&series.values, 100 * sizeof(float));
#endif  // BUG
  Series* onDevice;
  cudaMalloc(&onDevice, sizeof(Series));
  cudaMemcpy(onDevice, &series, sizeof series, cudaMemcpyHostToDevice);
  reset<<<1, 128>>>(onDevice);  // expect: cuda-host-pointer-on-device
  return cudaDeviceSynchronize() != cudaSuccess;
}
