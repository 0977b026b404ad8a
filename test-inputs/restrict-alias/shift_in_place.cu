// Each round reads what the last one wrote. An update of one element in place is harmless.
// message: through 'in' after it is written through 'out'
__global__ void smooth(const float* __restrict__ in, float* __restrict__ out) {
  for (int j = 1; j < 4; ++j) {
    const int at = threadIdx.x * 4 + j;
#if BUG
    out[at] = in[at - 1] + in[at];  // expect: cuda-restrict-alias
#else
    out[at] = 2 * in[at];
#endif  // BUG
  }
}

void run(float* data) { smooth<<<1, 32>>>(data, data); }
