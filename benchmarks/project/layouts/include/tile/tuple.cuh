// Nested tuples of numbers, most of which are known from their types.
#pragma once

#include <type_traits>
#include <utility>

#define TILE_INLINE __host__ __device__ __forceinline__ constexpr

namespace tile {

template <int N> struct Int {
  static constexpr int value = N;
  TILE_INLINE operator int() const { return N; }
};

#define TILE_OPERATOR(op) \
  template <int A, int B> TILE_INLINE Int<(A op B)> operator op(Int<A>, Int<B>) { return {}; }
TILE_OPERATOR(+) TILE_OPERATOR(*) TILE_OPERATOR(/) TILE_OPERATOR(%)

template <int I, class T, bool = std::is_empty_v<T>> struct Slot {
  T held;
  TILE_INLINE Slot(T value = {}) : held(value) {}
  TILE_INLINE T get() const { return held; }
};
template <int I, class T> struct Slot<I, T, true> {
  TILE_INLINE Slot(T = {}) {}
  TILE_INLINE T get() const { return {}; }
};

template <class Indexes, class... T> struct Slots;
template <int... I, class... T> struct Slots<std::integer_sequence<int, I...>, T...> : Slot<I, T>... {
  TILE_INLINE Slots() {}
  TILE_INLINE Slots(T... values) : Slot<I, T>(values)... {}
};

template <class... T> struct Tuple : Slots<std::make_integer_sequence<int, sizeof...(T)>, T...> {
  static constexpr int rank = sizeof...(T);
  using Slots<std::make_integer_sequence<int, sizeof...(T)>, T...>::Slots;
};

template <class T> constexpr bool isTuple = false;
template <class... T> constexpr bool isTuple<Tuple<T...>> = true;

template <class... T> TILE_INLINE Tuple<T...> tuple(T... values) { return {values...}; }
template <int I, class T, bool Empty> TILE_INLINE T get(const Slot<I, T, Empty> &slot) { return slot.get(); }

template <int From = 0, class T> TILE_INLINE auto product(T shape) {
  if constexpr (!isTuple<T>) return shape;
  else if constexpr (From == T::rank) return Int<1>{};
  else return product(get<From>(shape)) * product<From + 1>(shape);
}

} // namespace tile
