// A __device__ array is named in a launch, where it means the host shadow.
__device__ float history[128];

__global__ void clear(float* x) { x[threadIdx.x] = 0.f; }

int main() {
#if BUG
  float* target = history;  // expect: cuda-symbol-misuse
#else
  float* target;
  cudaGetSymbolAddress((void**)&target, history);
#endif  // BUG
  clear<<<1, 128>>>(target);  // expect: cuda-symbol-misuse
  return cudaDeviceSynchronize() != cudaSuccess;
}
