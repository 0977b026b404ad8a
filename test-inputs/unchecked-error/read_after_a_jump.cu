// A status is read in a handler, or above its call after a backward goto.
// options: --checks=cuda-unchecked-error
void mayThrow();

int handled(int device) {
  cudaError_t status = cudaSuccess;
  try {
    status = cudaSetDevice(device);
    mayThrow();
  } catch (...) {
    return status;
  }
  return 0;
}

int retried(int device) {
  cudaError_t status = cudaErrorUnknown, other = cudaSetDevice(0);
again:
  if (status == cudaSuccess) return other;
  status = cudaSetDevice(device++);  // expect: cuda-unchecked-error
#if BUG
  return 0;
#else
  goto again;
#endif  // BUG
}
