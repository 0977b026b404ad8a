// The kernel counts into an ordinary host global whose address comes through cudaLaunchKernel.
#if BUG
int hits;  // expect: cuda-host-pointer-on-device
#else
__managed__ int hits;
#endif  // BUG

__global__ void countEven(int* counter) {
  if (threadIdx.x % 2 == 0) atomicAdd(counter, 1);  // expect: cuda-host-pointer-on-device
}

int main() {
  int* counter = &hits;
  void* args[] = {&counter};
  cudaLaunchKernel((void*)countEven, 1, 64, args);  // expect: cuda-host-pointer-on-device
  cudaDeviceSynchronize();
  return hits != 32;
}
