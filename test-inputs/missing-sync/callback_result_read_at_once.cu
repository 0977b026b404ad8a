// The callback has not run when the host reads what it is to write.
// message: the callback 'note'
static void note(void* flag) { *static_cast<int*>(flag) = 1; }

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int done = 0;
  cudaLaunchHostFunc(stream, note, &done);
#if BUG
#else
  cudaStreamSynchronize(stream);
#endif  // BUG
  return !done;  // expect: cuda-missing-sync
}
