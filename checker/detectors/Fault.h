// What a replay can find, with the witness that shows it.
#pragma once

#include "detectors/Assumptions.h"
#include "execution/Monitor.h"
#include "trace/Event.h"

namespace cudatidy {

/// What a flag, a ticket or a lock does for two accesses.
struct HandOver {
  enum Kind : uint8_t {
    None,
    Orders,
    MayOrder,
    NoFence,   ///< None of enough scope comes between the write and the signal.
    NoBarrier, ///< The signalling thread does not wait for the writer.
    NoGroupWait, ///< Nor for the end of the bulk store.
    TooEarly,    ///< The signal comes before the write.
    NotPassedOn, ///< The reader does not wait for the thread that polls.
    NoAcquire,   ///< No fence of enough scope comes between the poll and the
                 ///< read.
  };
  Kind Is = None;
  const Access *Signal = nullptr; ///< For the last two, the poll.
};

struct Fault {
  enum class Kind : uint8_t {
    OutOfBounds,     ///< `Value` is the offset, `Limit` the size.
    OutOfMember,     ///< Likewise, within the access's member array.
    Misaligned,      ///< `Value` is the offset.
    UnevenlyAligned, ///< Two threads' offsets, `Value` and `Limit`, cannot both
                     ///< be.
    BadLength,       ///< `Value` bytes are copied in bulk.
    Uninitialised,   ///< `Value` is the offset.
    Aliased,         ///< `Other` overwrote it through another dynamic array.
    Race,            ///< With `Other`, which came first; `Value` is the offset.
    CopyNotAwaited,  ///< Likewise, where `Other` is an asynchronous copy.
    InFlight,        ///< Likewise, where it is a bulk copy or a wgmma.
    NoProxyFence, ///< Likewise, where `Other` is ordered, but in another proxy.
    NotPublished, ///< Likewise, where only a relaxed barrier orders `Other`.
    NarrowScope,  ///< Likewise, where both are atomics and one reaches too few.
    NoRegisterFence, ///< A wgmma; `Other`, if any, wrote its registers.
    Deadlock,        ///< See `Cause`.
    BarrierMisuse,   ///< Likewise.
    Ambiguous,       ///< Likewise, where only another schedule goes wrong.
    RegisterPool,    ///< The warps ask for `Value` registers, of `Limit`.
    BadRegisterCount,
    PeerNotStarted, ///< `Value` is its rank.
    PeerMayExit,    ///< Likewise.
    NoSuchPeer,     ///< Likewise, and `Limit` the size of the cluster.
    Collision,      ///< `Value` threads update `Limit` slots that data picks.
    SkippedBarrier, ///< `OtherThread` skips it and goes on to `Other`.
    NotInMask,      ///< `Value` is the mask.
    LaneAbsent,     ///< `OtherThread` is in the mask, but goes on to `Other`.
    SourceAbsent,   ///< `OtherThread` is read; `Other` uses the value.
    BadWidth,       ///< `Value` is the width.
    Miscounted,     ///< `Other` stores `Value` of `Limit` contributions.
    Restricted,     ///< `Other` wrote offset `Value` through another parameter.
    Overflow,       ///< `Value` is the exact result.
    Uncovered,      ///< `Block` would make this access; `Limit` is the axis.
    NotWritten,     ///< Likewise, where `Other` copies the bytes to the host.
    StrideGap,      ///< A loop's starts span `Value`, its stride is `Limit`.
  };

  Kind Is = Kind::OutOfBounds;
  const Event *At = nullptr;
  const Event *Other = nullptr;
  int64_t Thread = 0, OtherThread = 0; ///< Ranks in the block.
  Triple Block = {}, OtherBlock = {};
  int64_t Value = 0, Limit = 0;
  int64_t Width = 0; ///< Of an access that overruns.
  /// For a race: the barrier that its block passed last, if any.
  const Event *Interval = nullptr;
  Incident::Kind Cause = Incident::Kind::Deadlock;
  BarrierState State;
  /// For a race: what is wrong with the signal between the threads.
  HandOver Release;
  bool BetweenWarps =
      false; ///< Some pair of its threads is in different warps.
  Assumptions Assumes;
  std::shared_ptr<const Scenario> World;

  [[nodiscard]] const Access &access() const { return llvm::cast<Access>(*At); }
  /// Null unless the fault is at an access.
  [[nodiscard]] const Object *target() const {
    return llvm::isa<Access>(At) ? access().Target : nullptr;
  }
  /// Whether it is a matter of two accesses, `At` and `Other`.
  [[nodiscard]] bool isConflict() const {
    return Is >= Kind::Race && Is <= Kind::NarrowScope;
  }
  [[nodiscard]] bool isOfBarrier() const {
    return Is == Kind::Deadlock || Is == Kind::BarrierMisuse ||
           Is == Kind::Ambiguous;
  }
  /// Whether \p F is this fault again, in whichever thread.
  [[nodiscard]] bool repeats(const Fault &F) const {
    if (Is == Kind::Race && F.Is == Is)
      return std::minmax(At, Other) == std::minmax(F.At, F.Other);
    return Is == F.Is && At == F.At;
  }
};

/// A gap that a replay leaves.
struct ReplayGap {
  Gap::Kind Is;
  const Event *At = nullptr; ///< Null for the launch as a whole.

  bool operator==(const ReplayGap &) const = default;
};

} // namespace cudatidy
