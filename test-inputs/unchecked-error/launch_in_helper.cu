// Neither the launcher nor its caller looks at the launch's status.
// options: --checks=cuda-unchecked-error
// message: this launch of 'tick'
__global__ void tick() {}
static void launch() { tick<<<1, 1>>>(); }  // expect: cuda-unchecked-error
static bool failed() { return cudaGetLastError() != cudaSuccess; }

int main() {
#if BUG
  if (failed()) return 1;
  launch();
#else
  launch();
  if (failed()) return 1;
#endif  // BUG
}
