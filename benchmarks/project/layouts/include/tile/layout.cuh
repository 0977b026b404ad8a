// A layout maps a coordinate to an offset, and a tensor adds that to a pointer.
#pragma once

#include <tile/tuple.cuh>

namespace tile {

// A number where the shape has a tuple is spread over it, first mode fastest.
template <int From = 0, class C, class S, class D> TILE_INLINE auto offsetOf(C at, S shape, D stride) {
  if constexpr (!isTuple<S>) {
    return at * stride;
  } else if constexpr (From == S::rank) {
    return Int<0>{};
  } else if constexpr (isTuple<C>) {
    return offsetOf(get<From>(at), get<From>(shape), get<From>(stride)) + offsetOf<From + 1>(at, shape, stride);
  } else if constexpr (From + 1 == S::rank) {
    return offsetOf(at, get<From>(shape), get<From>(stride));
  } else {
    const auto extent = product(get<From>(shape));
    return offsetOf(at % extent, get<From>(shape), get<From>(stride)) + offsetOf<From + 1>(at / extent, shape, stride);
  }
}

template <class T, class S, class D> struct Tensor {
  T *data;
  S shape;
  D stride;

  static constexpr int size = decltype(product(S{}))::value;
  template <class C> TILE_INLINE T &operator[](C at) const { return data[offsetOf(at, shape, stride)]; }
};

template <class T, class S, class D> TILE_INLINE Tensor<T, S, D> tensor(T *data, S shape, D stride) {
  return {data, shape, stride};
}

template <class S> TILE_INLINE auto columnMajor(S shape) { return tuple(Int<1>{}, get<0>(shape)); }

// The elements of a matrix that fall to one of a grid of threads.
template <class M, class G, class C> TILE_INLINE auto shareOf(M matrix, G grid, C thread) {
  return tensor(&matrix[thread],
                tuple(get<0>(matrix.shape) / get<0>(grid), get<1>(matrix.shape) / get<1>(grid)),
                tuple(get<0>(matrix.stride) * get<0>(grid), get<1>(matrix.stride) * get<1>(grid)));
}

template <class F, int... I> TILE_INLINE void unrolled(std::integer_sequence<int, I...>, F body) {
  (body(Int<I>{}), ...);
}
template <int N, class F> TILE_INLINE void repeat(F body) { unrolled(std::make_integer_sequence<int, N>{}, body); }

template <class From, class To> __device__ void copy(From from, To to) {
  repeat<To::size>([&](auto i) { to[i] = from[i]; });
}

} // namespace tile
