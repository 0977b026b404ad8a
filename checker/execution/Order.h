// Says whether an earlier access of a replay happens before the current one.
// The replay counts steps, and each barrier notes the step at which it was
// passed.
#pragma once

#include "execution/Replay.h"

namespace cudatidy {

/// One thread's execution of an access.
struct Epoch {
  const Access *By = nullptr;
  uint32_t Step = 0;
  uint16_t Rank = 0;
  uint8_t Block = 0;         ///< Numbers the blocks as they are replayed.
  uint8_t Phase : 7 = 0;     ///< Counts the grid's barriers.
  bool ByChance : 1 = false; ///< Made-up data picked the place.
};

class Order {
public:
  explicit Order(Replay &R);

  void startBlock();
  /// Must see every event, before it is asked about it.
  void see(const Event &E, const Activity &Who);
  /// \p E, a wait or a commit, may have happened in rounds that were skipped.
  void miss(const Event &E);

  [[nodiscard]] Epoch now(const Access &A, unsigned Rank) const {
    return {&A, Step, static_cast<uint16_t>(Rank),
            static_cast<uint8_t>(Blocks.size() - 1), Phase};
  }
  /// Whether \p Old happens before what thread \p Rank does now, in \p Shared
  /// or else in global memory.
  [[nodiscard]] bool precedes(const Epoch &Old, unsigned Rank,
                              bool Shared) const {
    if (!isInThisBlock(Old))
      return !Old.By || Shared || Old.Phase != Phase;
    const uint32_t Landed = Old.By->Async ? landing(Old) : Old.Step;
    return Landed < BlockWaited ||
           (Landed != Never &&
            (Old.Rank == Rank || groupOrders(Old, Landed, Rank)));
  }

  [[nodiscard]] bool isInThisBlock(const Epoch &Old) const {
    return Old.Step >= BlockStart;
  }
  [[nodiscard]] bool isBeforeLastBarrier(const Epoch &Old) const {
    return Old.Step < BlockWaited;
  }
  /// Whether \p Old is an asynchronous copy that no wait has covered.
  [[nodiscard]] bool isInFlight(const Epoch &Old) const {
    return Old.By->Async && isInThisBlock(Old) && landing(Old) == Never;
  }
  [[nodiscard]] const Triple &blockOf(const Epoch &Old) const {
    return Blocks[Old.Block];
  }
  [[nodiscard]] size_t blocksStarted() const { return Blocks.size(); }
  [[nodiscard]] const Barrier *lastBarrier() const { return LastBarrier; }

private:
  static constexpr uint32_t Never = ~0U;

  struct Thread {
    uint32_t Met = 0;        ///< At its last warp operation.
    uint32_t WarpWaited = 0; ///< At its last barrier for all of its warp.
    uint32_t TileWaited = 0; ///< At its last one of several warps.
  };

  struct Completion {
    uint32_t Step;
    uint32_t Covers; ///< The copies that were started before this step.
  };

  void wait(const Barrier &B, const LaneSet &Who);
  void waitInWarp(const Barrier &B, const LaneSet &Who);
  void complete(uint32_t Before);
  [[nodiscard]] uint32_t landing(const Epoch &Copy) const;
  [[nodiscard]] uint32_t lastMeeting(unsigned A, unsigned B) const;
  [[nodiscard]] bool groupOrders(const Epoch &Old, uint32_t Landed,
                                 unsigned Rank) const;

  Replay &R;
  bool Lockstep; ///< Before Volta, a warp runs one instruction at a time.
  std::array<Thread, MaxThreadsPerBlock> Threads = {};
  /// By rank and lane: its last barrier for a part of its warp with that lane.
  /// Empty until there is one.
  std::vector<std::array<uint32_t, WarpSize>> PartWaited;
  std::vector<Triple> Blocks;
  std::vector<uint32_t> Commits;
  std::vector<Completion> Completions;
  const Barrier *LastBarrier = nullptr;
  uint32_t Step = 0, BlockStart = 0, BlockWaited = 0;
  uint8_t Phase = 0;
  int64_t TileSize = 1;
};

} // namespace cudatidy
