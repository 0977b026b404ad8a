// A kernel that the driver launches uses memory that the driver has freed.
#include <cuda.h>

extern "C" __global__ void fill(int* x) { x[threadIdx.x] = 1; }

void run(CUmodule module) {
  CUfunction kernel;
  cuModuleGetFunction(&kernel, module, "fill");
  CUdeviceptr x;
  cuMemAlloc(&x, 32 * sizeof(int));
  void* arguments[] = {&x};
#if BUG
  cuMemFree(x);
#else
#endif  // BUG
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);  // expect: cuda-allocation-lifetime
}
