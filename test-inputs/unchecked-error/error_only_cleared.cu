// The error after the launch is cleared, not checked.
// options: --checks=cuda-unchecked-error
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) return 1; } while (0)
__global__ void tick() {}

int main() {
  tick<<<1, 1>>>();  // expect: cuda-unchecked-error
#if BUG
  cudaGetLastError();
#else
  CHECK(cudaPeekAtLastError());
#endif  // BUG
}
