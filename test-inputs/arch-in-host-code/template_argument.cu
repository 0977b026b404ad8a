// The unroll factor is a template argument, and each pass picks its own.
// message: 'repeat<2>', but the pass for sm_90 compiles 'repeat<4>'
#if __CUDA_ARCH__ >= 800
constexpr int kUnroll = 4;
#else
constexpr int kUnroll = 2;
#endif

template <int Unroll>
__global__ void repeat(int* x) {
#pragma unroll kUnroll
  for (int i = 0; i < 8; ++i) x[threadIdx.x] += Unroll;
}

#if BUG
void run(int* x) { repeat<kUnroll><<<1, 32>>>(x); }  // expect: cuda-arch-in-host-code
#else
void run(int* x) { repeat<4><<<1, 32>>>(x); }
#endif  // BUG
