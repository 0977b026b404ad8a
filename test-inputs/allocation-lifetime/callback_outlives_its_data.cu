// The callback is given a local variable of a function that does not wait for it.
#include <cstdio>

static void announce(void* step) { std::printf("%d\n", *static_cast<int*>(step)); }

static void finish(cudaStream_t stream, int step) {
  cudaLaunchHostFunc(stream, announce, &step);  // expect: cuda-allocation-lifetime
#if BUG
#else
  cudaStreamSynchronize(stream);
#endif  // BUG
}

int main() {
  finish(0, 1);
  cudaDeviceSynchronize();
}
