// The flag is raised, and only then is the data written.
// message: it is given before the write

__global__ void pass_on(int *data, volatile int *ready) {
  if (blockIdx.x == 0) {
#if BUG
    *ready = 1;
    __threadfence();
    data[0] = 42;
#else
    data[0] = 42;
    __threadfence();
    *ready = 1;
#endif  // BUG
  } else {
    while (*ready == 0) {}
    __threadfence();
    data[1] = data[0];  // expect: cuda-data-race
  }
}

int main() {
  int *data, *more;
  cudaMalloc(&data, 16384);
  cudaMemset(data, 0, 16384);
  cudaMalloc(&more, 16384);
  cudaMemset(more, 0, 16384);
  pass_on<<<2, 1>>>(data, more);
  cudaFree(data);
  cudaFree(more);
}
