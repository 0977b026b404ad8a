// 64-bit indices are uploaded and then cast to int* at the launch.
#include <cstdint>

template <typename Index>
__global__ void gather(const Index* ids, const float* table, float* out) {
  out[threadIdx.x] = table[ids[threadIdx.x]];  // expect: cuda-type-size-mismatch
}

int main() {
  const int64_t ids[4] = {3, 1, 2, 1};
  int64_t* deviceIds;
  cudaMalloc(&deviceIds, 4 * sizeof(int64_t));
  cudaMemcpy(deviceIds, ids, sizeof ids, cudaMemcpyHostToDevice);  // expect: cuda-type-size-mismatch
  float* table;
  cudaMalloc(&table, 4 * sizeof(float));
  float* out;
  cudaMalloc(&out, 4 * sizeof(float));
  cudaMemset(table, 0, 4 * sizeof(float));
#if BUG
  gather<<<1, 4>>>(reinterpret_cast<int*>(deviceIds), table, out);  // expect: cuda-type-size-mismatch
#else
  gather<<<1, 4>>>(deviceIds, table, out);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
