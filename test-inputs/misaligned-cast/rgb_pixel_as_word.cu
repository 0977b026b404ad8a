// Three-byte pixels are fetched with one 32-bit load, which is aligned for one thread in four.
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
#if BUG
  unsigned word = *(const unsigned*)(rgb + 3 * i);  // expect: cuda-misaligned-cast
  grey[i] = ((word & 255) + (word >> 8 & 255) + (word >> 16 & 255)) / 3;
#else
  uchar3 p = *(const uchar3*)(rgb + 3 * i);
  grey[i] = (p.x + p.y + p.z) / 3;
#endif  // BUG
}
