// An object constructed by a kernel has its virtual function called by the host.
#include <new>

struct Result {
  int value = 0;
  __host__ __device__ virtual int code() const { return value; }
};

__global__ void produce(Result* at) { new (at) Result; }  // expect: cuda-virtual-across-boundary

int main() {
  Result* result;
  cudaMallocManaged(&result, sizeof(Result));
  produce<<<1, 1>>>(result);
  cudaDeviceSynchronize();
#if BUG
  return result->code();  // expect: cuda-virtual-across-boundary
#else
  return result->value;
#endif  // BUG
}
