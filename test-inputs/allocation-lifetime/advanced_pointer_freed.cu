// The pointer is advanced through the buffer and then freed where it ended up.
__global__ void fill(int* x, int value) { x[threadIdx.x] = value; }

int main() {
  int* base;
  cudaMalloc(&base, 4 * 64 * sizeof(int));
  int* cursor = base;
  for (int part = 0; part < 3; ++part, cursor += 64) fill<<<1, 64>>>(cursor, part);
#if BUG
  return cudaFree(cursor) != cudaSuccess;  // expect: cuda-allocation-lifetime
#else
  return cudaFree(base) != cudaSuccess;
#endif  // BUG
}
