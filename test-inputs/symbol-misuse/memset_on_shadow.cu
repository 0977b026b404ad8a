// cudaMemset is given the host address of a __device__ counter.
namespace stats {
__device__ unsigned long long collisions;

cudaError_t reset() {
#if BUG
  return cudaMemset(&collisions, 0, sizeof collisions);  // expect: cuda-symbol-misuse
#else
  const unsigned long long zero = 0;
  return cudaMemcpyToSymbol(collisions, &zero, sizeof zero);
#endif  // BUG
}
}  // namespace stats

int main() { return stats::reset() != cudaSuccess; }
