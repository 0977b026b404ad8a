// The only check stands in the branch that does not launch.
// options: --checks=cuda-unchecked-error
__global__ void tick() {}

int main(int count, char **) {
  if (count > 1) {
    tick<<<1, 1>>>();  // expect: cuda-unchecked-error
#if BUG
    return 0;
#endif  // BUG
  }
  return cudaGetLastError() != cudaSuccess;
}
