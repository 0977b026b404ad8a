// The only call makes no launch, but the launch still says what the block is.
__global__ void columns(int* out) { out[threadIdx.y] = threadIdx.x; }  // expect: cuda-data-race

static void repeat(int* out, int times) {
#if BUG
  for (int i = 0; i < times; ++i) columns<<<1, dim3(2, 64)>>>(out);
#else
  for (int i = 0; i < times; ++i) columns<<<1, dim3(1, 64)>>>(out);
#endif  // BUG
}

int main() { repeat(nullptr, 0); }
