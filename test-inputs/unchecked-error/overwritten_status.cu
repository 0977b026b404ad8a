// The first status is overwritten before anything reads it.
// options: --checks=cuda-unchecked-error
// message: stored in 'status' and never read
bool reset(int device) {
  cudaError_t status = cudaSetDevice(device);  // expect: cuda-unchecked-error
#if BUG
  status = cudaDeviceSynchronize();
#else
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
#endif  // BUG
  return status == cudaSuccess;
}
