// The status is read before the call, and again only if the loop goes round.
// options: --checks=cuda-unchecked-error
void visit(int count) {
  cudaError_t status = cudaSuccess;
#if BUG
  if (status == cudaSuccess)
#else
  while (status == cudaSuccess && count > 0)
#endif  // BUG
    status = cudaSetDevice(--count);  // expect: cuda-unchecked-error
}
