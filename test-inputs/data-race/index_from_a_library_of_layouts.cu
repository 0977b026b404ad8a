// Thousands of calls on types that hold nothing lead to each index.
template <int N> struct Int {
  __device__ constexpr operator int() const { return N; }
};

template <int Depth, int N> __device__ constexpr Int<N> simplify(Int<N> size) {
  if constexpr (Depth == 0) return size;
  else return simplify<Depth - 1>(simplify<Depth - 1>(size));
}

template <int Depth> __device__ constexpr int mirror(int index, Int<64> size) {
  if constexpr (Depth == 0) return simplify<24>(size) - 1 - index;
  else return (mirror<Depth - 1>(index, size) + mirror<Depth - 1>(index, size)) / 2;
}

__global__ void reverse(int* data) {
  __shared__ int stage[64];
  stage[threadIdx.x] = data[threadIdx.x];  // expect: cuda-data-race
#if BUG
#else
  __syncthreads();
#endif  // BUG
  data[threadIdx.x] = stage[mirror<24>(threadIdx.x, {})];  // expect: cuda-data-race
}

void run(int* data) { reverse<<<1, 64>>>(data); }
