// A product of fragments for every shape and type. As in any such library, a
// file reads thousands of these and uses one or two.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <tile/layout.cuh>

namespace tile {

template <class T, int M, int N, int K> struct Atom;

#define TILE_ATOM(T, M, N, K) \
  template <> struct Atom<T, M, N, K> { \
    using Shape = Tuple<Int<M>, Int<N>>; \
    template <class A, class B, class C> static __device__ void multiply(A a, B b, C c) { \
      static_assert(A::size == M * K && B::size == N * K && C::size == M * N); \
      repeat<K>([&](auto k) { \
        repeat<M * N>([&](auto i) { \
          c[i] += static_cast<float>(a[tuple(i % Int<M>{}, k)]) * static_cast<float>(b[tuple(i / Int<M>{}, k)]); \
        }); \
      }); \
    } \
  };
#define TILE_DEPTHS(T, M, N) TILE_ATOM(T, M, N, 1) TILE_ATOM(T, M, N, 2) TILE_ATOM(T, M, N, 4) TILE_ATOM(T, M, N, 8) \
  TILE_ATOM(T, M, N, 16) TILE_ATOM(T, M, N, 32)
#define TILE_WIDTHS(T, M) TILE_DEPTHS(T, M, 1) TILE_DEPTHS(T, M, 2) TILE_DEPTHS(T, M, 3) TILE_DEPTHS(T, M, 4) \
  TILE_DEPTHS(T, M, 6) TILE_DEPTHS(T, M, 8) TILE_DEPTHS(T, M, 12) TILE_DEPTHS(T, M, 16)
#define TILE_HEIGHTS(T) TILE_WIDTHS(T, 1) TILE_WIDTHS(T, 2) TILE_WIDTHS(T, 3) TILE_WIDTHS(T, 4) \
  TILE_WIDTHS(T, 6) TILE_WIDTHS(T, 8) TILE_WIDTHS(T, 12) TILE_WIDTHS(T, 16)

TILE_HEIGHTS(float) TILE_HEIGHTS(double) TILE_HEIGHTS(__half) TILE_HEIGHTS(__nv_bfloat16)
TILE_HEIGHTS(int) TILE_HEIGHTS(signed char) TILE_HEIGHTS(unsigned char)

} // namespace tile
