// ldmatrix needs each row to start at a multiple of 16 bytes.
#if BUG
constexpr int Pitch = 20;
#else
constexpr int Pitch = 24;
#endif  // BUG

__global__ void fragments(const short* in, unsigned* out) {
  __shared__ __align__(16) short tile[16 * Pitch];
  for (int i = threadIdx.x; i < 16 * Pitch; i += 32) tile[i] = in[i];
  __syncwarp();
  // Only the first 16 lanes give an address.
  const unsigned row = __cvta_generic_to_shared(tile + threadIdx.x * Pitch);
  unsigned a, b;
  asm("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"  // expect: cuda-misaligned-cast
      : "=r"(a), "=r"(b)
      : "r"(row));
  out[threadIdx.x] = a ^ b;
}

void run(const short* in, unsigned* out) { fragments<<<1, 32>>>(in, out); }
