// The elapsed time is read without waiting for the closing event.
__global__ void fill(float* x) { x[threadIdx.x] = 1.f; }

struct Timer {
  cudaEvent_t begin, end;
  Timer() {
    cudaEventCreate(&begin);
    cudaEventCreate(&end);
    cudaEventRecord(begin);
  }
  ~Timer() {
    cudaEventDestroy(begin);
    cudaEventDestroy(end);
  }
  float stop() {
    cudaEventRecord(end);
#if BUG
#else
    cudaEventSynchronize(end);
#endif  // BUG
    float ms = -1;
    cudaEventElapsedTime(&ms, begin, end);  // expect: cuda-missing-sync
    return ms;
  }
};

int main() {
  float* x;
  cudaMalloc(&x, 256 * sizeof(float));
  Timer timer;
  fill<<<1, 256>>>(x);
  return timer.stop() < 0;  // expect: cuda-missing-sync
}
