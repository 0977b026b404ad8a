#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace cudatidy {

/// An interval of integers. The extremes of `int64_t` stand for "unbounded".
struct Range {
  static constexpr int64_t Lowest = std::numeric_limits<int64_t>::min();
  static constexpr int64_t Highest = std::numeric_limits<int64_t>::max();

  int64_t Low = Lowest;
  int64_t High = Highest;

  static constexpr Range of(int64_t Value) { return {Value, Value}; }
  static constexpr Range boolean() { return {0, 1}; }
  static constexpr Range ofBits(unsigned Bits, bool Signed) {
    if (Bits >= 64)
      return {Signed ? Lowest : 0, Highest};
    const int64_t Half = int64_t{1} << (Bits - 1);
    return Signed ? Range{-Half, Half - 1} : Range{0, (Half - 1) + Half};
  }

  [[nodiscard]] bool contains(int64_t Value) const {
    return Low <= Value && Value <= High;
  }
  [[nodiscard]] bool contains(Range Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  [[nodiscard]] bool isEmpty() const { return Low > High; }
  [[nodiscard]] int64_t clamp(int64_t Value) const {
    return std::clamp(Value, Low, High);
  }
  [[nodiscard]] Range join(Range Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  [[nodiscard]] Range meet(Range Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }

  Range operator+(Range Other) const {
    return {Low == Lowest || Other.Low == Lowest
                ? Lowest
                : saturate(Wide{Low} + Other.Low),
            High == Highest || Other.High == Highest
                ? Highest
                : saturate(Wide{High} + Other.High)};
  }
  Range operator*(Range Other) const {
    const auto [Least, Most] =
        std::minmax({product(Low, Other.Low), product(Low, Other.High),
                     product(High, Other.Low), product(High, Other.High)});
    return {Least, Most};
  }

  bool operator==(const Range &) const = default;

private:
  using Wide = __int128;

  static int64_t saturate(Wide Value) {
    return static_cast<int64_t>(std::clamp<Wide>(Value, Lowest, Highest));
  }
  static int64_t product(int64_t A, int64_t B) {
    const int64_t Result = saturate(Wide{A} * B);
    // Negating the largest value must stay unbounded too.
    return Result == -Highest ? Lowest : Result;
  }
};

} // namespace cudatidy
