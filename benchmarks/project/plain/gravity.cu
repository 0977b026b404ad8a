#include "common.cuh"

#include <array>
#include <cmath>
#include <random>

__global__ void attract(const float4 *bodies, float3 *pull, int n) {
  extern __shared__ float4 others[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = i < n ? bodies[i] : float4{};
  float3 sum = {};
  for (int first = 0; first < n; first += blockDim.x) {
    others[threadIdx.x] = first + threadIdx.x < n ? bodies[first + threadIdx.x] : float4{};
    __syncthreads();
    for (int j = 0; j < blockDim.x; ++j) {
      const float dx = others[j].x - own.x, dy = others[j].y - own.y, dz = others[j].z - own.z;
      const float near = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-6f);
      const float force = others[j].w * near * near * near;
      sum = {sum.x + dx * force, sum.y + dy * force, sum.z + dz * force};
    }
    __syncthreads();
  }
  if (i < n) pull[i] = sum;
}

std::vector<float3> accelerations(const std::vector<float4> &bodies) {
  const int n = bodies.size(), threads = 128;
  Buffer<float4> in(bodies);
  Buffer<float3> out(n);
  attract<<<blocksFor(n, threads), threads, threads * sizeof(float4)>>>(in.get(), out.get(), n);
  return out.download();
}
