// cudaGetLastError is taken for a wait before a __managed__ variable is read.
__managed__ int total;

__global__ void add() { atomicAdd(&total, 1); }

static bool finished() {
#if BUG
  return cudaGetLastError() == cudaSuccess;
#else
  return cudaDeviceSynchronize() == cudaSuccess;
#endif  // BUG
}

int main() {
  add<<<4, 64>>>();
  if (!finished()) return 2;
  return total != 256;  // expect: cuda-missing-sync
}
