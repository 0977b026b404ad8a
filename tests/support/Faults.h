// A fault for each kind of picture.
#pragma once

#include <string>

namespace cudatidy::test {

/// Line 4 leaves `stage`, from thread 128 on.
inline const std::string Overrun = R"(struct Job { float *data; int count; };
template <typename T> __global__ void spill(Job job, T factor) {
  __shared__ float stage[128];
  stage[threadIdx.x] = job.data[threadIdx.x] * factor;
}
void start(float *data) { spill<<<3, 256>>>(Job{data + 2, 700}, 0.5f); }
int main() {
  float *data;
  cudaMalloc(&data, 4000);
  cudaMemset(data, 0, 4000);
  start(data);
  cudaFree(data);
}
)";

/// Lines 6 and 7 race, after the barrier on line 5.
inline const std::string Race = R"(__constant__ int last;
__global__ void mirror(int *data) {
  __shared__ int stage[64];
  stage[threadIdx.x] = 0;
  __syncthreads();
  stage[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = stage[63 - threadIdx.x] + last;
}
void start(int *data) { mirror<<<1, 64>>>(data); }
)";

/// The second warp waits on line 12 for an arrival that never comes.
inline const std::string Deadlock = R"(__global__ void relay(int *out) {
  __shared__ unsigned long long full;
  const unsigned at = __cvta_generic_to_shared(&full);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 33;" ::"r"(at));
  __syncthreads();
  if (threadIdx.x < 32) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at));
    return;
  }
  // Parity 0 is the first phase.
  asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }" ::"r"(at));
  out[threadIdx.x] = 1;
}
void start(int *out) { relay<<<1, 64>>>(out); }
)";

/// Line 8 reads what another stream writes.
inline const std::string MissingWait =
    R"(__global__ void fill(int *to) { to[threadIdx.x] = 1; }
void start(int *host) {
  int *device;
  cudaStream_t work, copy;
  cudaMalloc(&device, 128);
  cudaStreamCreate(&work), cudaStreamCreate(&copy);
  fill<<<1, 32, 0, work>>>(device);
  cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost, copy);
  cudaDeviceSynchronize();
  cudaStreamDestroy(work), cudaStreamDestroy(copy), cudaFree(device);
}
)";

} // namespace cudatidy::test
