// A shuffle reads the low five bits of its mask.
__global__ void swap(int* data, int mask) {
  data[threadIdx.x] = __shfl_xor_sync(0xffff, data[threadIdx.x], mask, 16);
}

void run(int* data) { swap<<<1, 16>>>(data, -8); }
