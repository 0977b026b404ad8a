#pragma once

#include "logic/Assignment.h"

#include <array>

namespace cudatidy {

using Triple = std::array<int64_t, 3>;

inline int64_t volume(const Triple &Extents) {
  return Extents[0] * Extents[1] * Extents[2];
}

/// The coordinates of the thread with \p Rank in a block of \p Extents.
inline Triple coordinatesOf(int64_t Rank, const Triple &Extents) {
  return {Rank % Extents[0], Rank / Extents[0] % Extents[1],
          Rank / Extents[0] / Extents[1]};
}

/// One concrete launch: a number for everything that the code leaves open.
struct Scenario {
  /// Why some size is not a multiple of the block.
  enum class Remainder : uint8_t {
    None,
    RoundedUp,   ///< The host rounds the grid up for it.
    RoundedDown, ///< The host rounds down, yet the kernel guards against it.
    Guarded, ///< The grid is out of sight, and the kernel guards against it.
    Empty,   ///< The size is 0, which the grid allows and a guard does not.
  };

  /// Which block was picked, where the runtime or the user's data sets it.
  enum class Pick : uint8_t {
    None,
    Suggested, ///< One that the occupancy calculator may give.
    Largest,   ///< For the most data that the launch allows.
    Odd,       ///< For an odd count of items.
  };

  Assignment Values;
  Triple Block = {1, 1, 1};
  Triple Grid = {1, 1, 1};
  Term Case; ///< Which way the host's choices went.
  Remainder Uneven = Remainder::None;
  Pick Picked = Pick::None;
  /// Integers in memory are 0, 1 or 2, where they are otherwise in thousands.
  bool SmallData = false;
  /// Of any two integers in memory, the one that is usually larger is smaller.
  bool MirroredData = false;
  /// No values were found that satisfy all of the host's conditions.
  bool Approximate = false;
  /// Its sizes are unusually large, to see which indices overflow.
  bool LargeSizes = false;
  /// Stands for every launch with this block: what else is open has no value.
  bool Abstract = false;
  /// Even so its warps run as cursors, and the run stops at a barrier that is
  /// not exact.
  bool RunsCursors = false;
  /// The code does not show the extents, so they were tried out.
  bool TriedBlock = false, TriedGrid = false;
  /// The user supplied them.
  bool AssumedBlock = false, AssumedGrid = false;
};

} // namespace cudatidy
