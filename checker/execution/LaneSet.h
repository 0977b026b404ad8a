#pragma once

#include "target/Gpu.h"

#include <algorithm>
#include <bit>

namespace cudatidy {

/// Some of the threads of a block, by rank.
class LaneSet {
public:
  static constexpr unsigned Warps = MaxThreadsPerBlock / WarpSize;

  /// The ranks below \p Count.
  static LaneSet below(unsigned Count) {
    LaneSet Result;
    std::fill_n(Result.Words.begin(), Count / WarpSize, ~0U);
    if (Count % WarpSize != 0)
      Result.Words[Count / WarpSize] = (1U << (Count % WarpSize)) - 1;
    return Result;
  }

  [[nodiscard]] uint32_t warp(unsigned Index) const { return Words[Index]; }
  uint32_t &warp(unsigned Index) { return Words[Index]; }
  [[nodiscard]] bool contains(int64_t Rank) const {
    return Rank >= 0 && Rank < MaxThreadsPerBlock &&
           ((Words[Rank / WarpSize] >> (Rank % WarpSize)) & 1) != 0;
  }
  void add(unsigned Rank) { Words[Rank / WarpSize] |= 1U << (Rank % WarpSize); }

  [[nodiscard]] bool any() const {
    uint32_t All = 0;
    for (const uint32_t Word : Words)
      All |= Word;
    return All != 0;
  }
  [[nodiscard]] unsigned count() const {
    unsigned Total = 0;
    for (const uint32_t Word : Words)
      Total += std::popcount(Word);
    return Total;
  }

  /// The lowest rank of which \p Wanted holds, or -1.
  template <typename Predicate> [[nodiscard]] int find(Predicate Wanted) const {
    for (unsigned Index = 0; Index < Warps; ++Index)
      for (uint32_t Rest = Words[Index]; Rest != 0; Rest &= Rest - 1)
        if (const unsigned Rank = (Index * WarpSize) + std::countr_zero(Rest);
            Wanted(Rank))
          return static_cast<int>(Rank);
    return -1;
  }
  template <typename Visitor> void forEach(Visitor Visit) const {
    (void)find([&](unsigned Rank) {
      Visit(Rank);
      return false;
    });
  }
  [[nodiscard]] int first() const {
    return find([](unsigned) { return true; });
  }

  LaneSet operator&(LaneSet Other) const {
    for (unsigned I = 0; I < Warps; ++I)
      Other.Words[I] &= Words[I];
    return Other;
  }
  LaneSet operator|(LaneSet Other) const {
    for (unsigned I = 0; I < Warps; ++I)
      Other.Words[I] |= Words[I];
    return Other;
  }
  LaneSet operator-(LaneSet Other) const {
    for (unsigned I = 0; I < Warps; ++I)
      Other.Words[I] = Words[I] & ~Other.Words[I];
    return Other;
  }
  bool operator==(const LaneSet &) const = default;

private:
  std::array<uint32_t, Warps> Words = {};
};

} // namespace cudatidy
