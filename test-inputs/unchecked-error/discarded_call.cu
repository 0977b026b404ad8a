// The status of a call is dropped; a cast to void says that this is meant.
// options: --checks=cuda-unchecked-error
// message: the status of 'cudaSetDevice' is discarded
void select(int device) {
#if BUG
  if (device >= 0) cudaSetDevice(device);  // expect: cuda-unchecked-error
#else
  if (device >= 0) (void)cudaSetDevice(device);
#endif  // BUG
  cudaGetLastError();
}
