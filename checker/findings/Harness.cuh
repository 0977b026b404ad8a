// What every reproducer needs. It comes first, out of reach of the macros
// below.
#include <cuda_runtime.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

namespace cuda_tidy {

inline void must(cudaError_t status, const char *what) {
  if (status == cudaSuccess)
    return;
  fprintf(stderr, "cannot %s: %s\n", what, cudaGetErrorString(status));
  exit(2);
}

inline void give_up(int) {
  const char text[] = "the kernel did not end\n";
  (void)!write(STDERR_FILENO, text, sizeof(text) - 1);
  _exit(3);
}

// Fractions between 0 and 1, so that tests of the data go both ways.
template <typename T> __global__ void scatter(T *to, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x)
    to[i] = T(i * 613 % 1021) / 1021;
}

struct Buffer {
  char *start = nullptr;

  Buffer() = default;
  Buffer(size_t bytes, size_t float_bytes) {
    must(cudaMalloc(&start, bytes), "allocate a buffer");
    if (float_bytes == sizeof(float))
      scatter<<<64, 256>>>((float *)start, bytes / float_bytes);
    else if (float_bytes == sizeof(double))
      scatter<<<64, 256>>>((double *)start, bytes / float_bytes);
    else if (bytes > 0)
      must(cudaMemset(start, 0, bytes), "clear a buffer");
  }
  void set(size_t at, size_t bytes, long long bits) {
    must(cudaMemcpy(start + at, &bits, bytes, cudaMemcpyDefault),
         "fill a buffer");
  }
  void point(size_t at, const Buffer &into, long long offset) {
    set(at, sizeof(void *), (long long)into.start + offset);
  }
};

template <typename T> Buffer variable(T &symbol) {
  Buffer found;
  must(cudaGetSymbolAddress((void **)&found.start, symbol), "find a variable");
  return found;
}

// Arguments are passed as bytes, so their types need no constructors.
struct Launch {
  void *arguments[1024] = {};
  size_t count = 0;

  void argument(size_t bytes) { arguments[count++] = calloc(bytes + 1, 1); }
  void set(size_t at, size_t bytes, long long bits) {
    memcpy((char *)arguments[count - 1] + at, &bits, bytes);
  }
  void point(size_t at, const Buffer &into, long long offset) {
    set(at, sizeof(void *), (long long)into.start + offset);
  }

  template <typename... Parameters>
  int run(void (*function)(Parameters...), dim3 grid, dim3 block, dim3 cluster,
          size_t shared_bytes, bool cooperative) {
    const void *kernel = (const void *)function;
    if (shared_bytes > 0)
      must(cudaFuncSetAttribute(kernel,
                                cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)shared_bytes),
           "have that much shared memory");
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeCooperative;
    attributes[0].val.cooperative = cooperative;
    attributes[1].id = cudaLaunchAttributeClusterDimension;
    attributes[1].val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const unsigned used = cluster.x * cluster.y * cluster.z > 1 ? 2 : 1;
    const cudaLaunchConfig_t config = {grid,    block,      shared_bytes,
                                       nullptr, attributes, used};
    signal(SIGALRM, give_up);
    alarm(30);
    must(cudaLaunchKernelExC(&config, kernel, arguments), "launch the kernel");
    const cudaError_t status = cudaDeviceSynchronize();
    printf("the kernel ended: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
  }
};

} // namespace cuda_tidy
