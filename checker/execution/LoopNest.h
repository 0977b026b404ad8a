// What every replay of a kernel needs to know of its events, worked out once.
#pragma once

#include "execution/Protocols.h"

#include "llvm/ADT/DenseSet.h"

namespace cudatidy {

class LoopNest {
public:
  struct LoopFacts {
    /// Its test can be evaluated for any round, from `Counters` alone.
    bool IsCounted = false;
    std::vector<const Recurrence *> Counters;
    bool FillsShared = false, WritesShared = false;
    /// Other warps count on each of its rounds, so none can be skipped.
    bool Synchronises = false;
    bool IsPipelined = false; ///< It commits or awaits asynchronous copies.
    /// No round can show a fault that the first does not.
    bool IsIdle = true;
    /// Where, or in which threads, it accesses shared memory depends on the
    /// round.
    bool MovesInShared = false;
    /// Its writes, barriers and widened counters, which skipped rounds would
    /// have had.
    std::vector<const Event *> Effects;
  };

  struct ObjectFacts {
    bool Written = false;        ///< Atomically or not.
    bool PlainlyWritten = false; ///< Or by atomics that leave other blocks out.
    bool FilledInBulk = false;   ///< By whole ranges, or by other blocks.
    /// It is shared, and one of its elements is updated with another.
    bool IsFolded = false;
    /// Divides the width and the offset of each access.
    int64_t Granule = 16;
  };

  explicit LoopNest(const KernelTrace &Code);

  /// Whether a replay must keep the loop variable \p Variable up to date.
  [[nodiscard]] bool needs(Term Variable, bool WithValues) const {
    return Variable && (ForPlaces.contains(Variable) ||
                        (WithValues && ForValues.contains(Variable)));
  }
  [[nodiscard]] const LoopFacts &about(const Loop &L) const {
    return Loops.find(&L)->second;
  }
  [[nodiscard]] ObjectFacts about(const Object &O) const {
    return Objects.lookup(&O.bytes());
  }

  const KernelTrace &Code;
  const std::vector<const Access *> Accesses;
  /// Every guard, offset, size and mask.
  std::vector<Term> Places;
  llvm::DenseSet<Term> SharedLoads;
  const Protocols Signalling;
  /// Its warps wait for each other from different places.
  bool IsConcurrent = false;
  /// Its blocks reach into each other, so a whole cluster must be run.
  bool SpansCluster = false;
  bool HasUnknownBarrier = false;
  bool HasFolds = false;
  /// The bytes of some bulk load are not known, so none can be counted.
  bool HasUncountedBytes = false;
  /// The results of those tests of a barrier whose failure ends the kernel.
  llvm::DenseSet<Term> MustSucceed;

private:
  void collectTerms();
  void describeBarriers();
  void findFolds();
  void describeLoop(const Loop &L);
  [[nodiscard]] bool needsRounds(const Event &E, const Loop &L) const;

  llvm::DenseSet<Term> ForPlaces, ForValues;
  llvm::DenseMap<const Loop *, LoopFacts> Loops;
  llvm::DenseMap<const Object *, ObjectFacts> Objects;
};

inline bool isShared(const Access &A) {
  return A.Target && A.Target->Where == Space::Shared;
}

/// Whether \p A is to memory that all blocks see.
inline bool isGlobal(const Access &A) {
  return A.Target && A.Target->Where != Space::Shared &&
         A.Target->Where != Space::Local;
}

/// Whether warps in different places may take part in \p E together.
bool involvesOtherWarps(const Event &E);

/// The loads whose results make up the value that \p Read yields.
llvm::SmallVector<Term, 4> loadsOf(const Access &Read);

} // namespace cudatidy
