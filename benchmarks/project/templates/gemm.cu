#include "common.cuh"

template <typename T, int Tile, int Each>
__global__ void multiply(const T *a, const T *b, T *c, int n) {
  __shared__ T left[Tile * Each][Tile], right[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * Tile * Each, column = blockIdx.x * Tile + x;
  T sums[Each] = {};
  for (int first = 0; first < n; first += Tile) {
#pragma unroll
    for (int r = 0; r < Each; ++r) left[y + r * Tile][x] = a[(top + y + r * Tile) * n + first + x];
    right[y][x] = b[(first + y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Tile; ++k)
#pragma unroll
      for (int r = 0; r < Each; ++r) sums[r] += left[y + r * Tile][k] * right[k][x];
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < Each; ++r) c[(top + y + r * Tile) * n + column] = sums[r];
}

template <typename T, int Tile, int Each> bool tryShape(const T *a, const T *b, T *c, int n) {
  if (n % (Tile * Each) != 0) return false;
  multiply<T, Tile, Each><<<dim3(n / Tile, n / (Tile * Each)), dim3(Tile, Tile)>>>(a, b, c, n);
  return true;
}

template <typename T> bool gemm(const T *a, const T *b, T *c, int n) {
  return tryShape<T, 16, 8>(a, b, c, n) || tryShape<T, 16, 4>(a, b, c, n) ||
         tryShape<T, 16, 2>(a, b, c, n) || tryShape<T, 16, 1>(a, b, c, n) ||
         tryShape<T, 8, 1>(a, b, c, n);
}

template bool gemm(const float *, const float *, float *, int);
template bool gemm(const double *, const double *, double *, int);
template bool gemm(const int *, const int *, int *, int);
