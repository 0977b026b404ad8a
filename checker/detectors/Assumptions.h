#pragma once

#include <bitset>
#include <cstdint>
#include <initializer_list>

namespace cudatidy {

/// What a fault's witness rests on. verdict/Levels.cpp says what each is worth.
enum class Assumption : uint8_t {
  HostChoice,  ///< One of several ways in which the host sets things up.
  TriedBlock,  ///< The block is not known, and all that fit the kernel fail.
  PickedBlock, ///< One that the runtime, or the size of the data, may give.
  Remainder,   ///< A size that does not fill the last block.
  DataSize,    ///< A size of the user's data that no check rules out.
  StatedSize,  ///< One in a range that the configuration states.
  TargetGpu,   ///< One of the GPUs that the code is built for.
  Unintended,  ///< The program goes on, but was not meant to do this.
  DataBranch,  ///< A test of data goes one way.
  DataIndex,   ///< Data picks a place that is in range.
  Timing,      ///< One thread overtakes another where nothing stops it.
  // Nothing in the code provides for these.
  DataCollides, ///< The data does not keep the threads apart.
  DisputedOrder,
  IdleWarpStalls,
  UnsolvedLaunch,
  TriedGrid,
  FullBlock,   ///< A tried block is not a little smaller than a power of two.
  UnluckySize, ///< Of something out of sight.
  UnrelatedUnknowns,
  Last = UnrelatedUnknowns,
};

class Assumptions {
public:
  Assumptions() = default;
  Assumptions(std::initializer_list<Assumption> All) {
    for (const Assumption Made : All)
      add(Made);
  }

  void add(Assumption Made, bool If = true) {
    Bits[static_cast<size_t>(Made)] = has(Made) || If;
  }
  [[nodiscard]] bool has(Assumption Made) const {
    return Bits[static_cast<size_t>(Made)];
  }

private:
  std::bitset<static_cast<size_t>(Assumption::Last) + 1> Bits;
};

} // namespace cudatidy
