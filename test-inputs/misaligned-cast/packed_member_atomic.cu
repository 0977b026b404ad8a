// An atomic is aimed at a 32-bit member that packing puts at byte 1 of a five-byte record.
#if BUG
struct __attribute__((packed)) Slot {
#else
struct Slot {
#endif  // BUG
  unsigned char state;
  unsigned hits;
};

__global__ void touch(Slot* slots, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&slots[i / 4].hits, 1u);  // expect: cuda-misaligned-cast
}

int main() {
  Slot* slots;
  cudaMalloc(&slots, 64 * sizeof(Slot));
  cudaMemset(slots, 0, 64 * sizeof(Slot));
  touch<<<2, 128>>>(slots, 256);  // expect: cuda-misaligned-cast
  return cudaDeviceSynchronize() != cudaSuccess;
}
