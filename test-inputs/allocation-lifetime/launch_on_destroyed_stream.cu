// The stream is destroyed inside the loop and used again on the next trip.
__global__ void tick(int* counter) { atomicAdd(counter, 1); }

int main() {
  int* counter;
  cudaMalloc(&counter, sizeof(int));
  cudaMemset(counter, 0, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  for (int step = 0; step < 3; ++step) {
    tick<<<1, 32, 0, stream>>>(counter);  // expect: cuda-allocation-lifetime
    cudaStreamSynchronize(stream);  // expect: cuda-allocation-lifetime
#if BUG
    cudaStreamDestroy(stream);  // expect: cuda-allocation-lifetime
  }
#else
  }
  cudaStreamDestroy(stream);
#endif  // BUG
  return cudaDeviceSynchronize() != cudaSuccess;
}
