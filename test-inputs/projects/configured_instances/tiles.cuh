// message: tiles::stage<float, 64
#pragma once

namespace tiles {

constexpr int Warp = 32;
enum class Side { Left, Right };

template <typename T, int Size>
__global__ void stage(T* x) {
  extern __shared__ T unused[];
  __shared__ T tile[Size];
#if BUG
#else
  if (threadIdx.x < Size)
#endif  // BUG
  tile[threadIdx.x] = x[threadIdx.x];  // expect: cuda-shared-size-mismatch
}

template <typename T, Side From>
__global__ void edge(T* x) {
  extern __shared__ T unused[];
#if BUG
  x[From == Side::Left ? 0 : 8] = 0;  // expect: cuda-out-of-bounds
#else
  x[From == Side::Left ? 0 : 7] = 0;
#endif  // BUG
}

template <typename T, Side From>
void launch(T** x) {
  cudaMalloc(x, 8 * sizeof(T));
  edge<T, From><<<1, 1>>>(*x);
}

}  // namespace tiles
