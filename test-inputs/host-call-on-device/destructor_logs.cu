// A guard's destructor, which a kernel runs, calls a host logger.
// message: calls host function 'logExit' on the device
void logExit(int depth);

struct Scope {
  int depth;
  __host__ __device__ ~Scope() {
#if BUG
    logExit(depth);  // expect: cuda-host-call-on-device
#else
 #ifndef __CUDA_ARCH__
    logExit(depth);
 #endif
#endif  // BUG
  }
};

__global__ void work(int* x) {
  Scope scope{1};
  x[threadIdx.x] = scope.depth;
}
