// Twelve months are looked up from 1 in a table that starts at 0.
__constant__ int daysIn[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

__global__ void monthLengths(int* out) {
  const int month = threadIdx.x % 12 + 1;
#if BUG
  out[threadIdx.x] = daysIn[month];  // expect: cuda-out-of-bounds
#else
  out[threadIdx.x] = daysIn[month - 1];
#endif  // BUG
}

int main() {
  int* out;
  cudaMalloc(&out, 48 * sizeof(int));
  monthLengths<<<1, 48>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
