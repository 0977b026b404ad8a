// Runs a kernel's events for the threads of one block after another, in step,
// and shows each event to the monitors that look for faults.
#pragma once

#include "execution/Lanes.h"
#include "execution/LoopNest.h"

#include "llvm/ADT/SetVector.h"

namespace cudatidy {

/// The threads that an event happens in.
struct Activity {
  LaneSet Sure;
  LaneSet Possible;    ///< `Sure`, and those for which it cannot be told.
  bool ByData = false; ///< Made-up data had a say in it.
  /// That data picks among threads or rounds, so it may stand for a bound.
  bool BoundedByData = false;
  /// It picks with a test that may be meant to let only one thread through.
  bool SelectedByData = false;
  /// Those that some data would bring here, where no test takes it for a bound.
  LaneSet ForSomeData;
};

class Monitor {
public:
  virtual ~Monitor() = default;

  virtual void startBlock() {}
  /// \p E happens, or may happen, in some thread.
  virtual void see(const Event &E, const Activity &Who) = 0;
  /// \p E may happen in threads or rounds that are not replayed.
  virtual void miss(const Event & /*E*/) {}
  /// The made-up data keeps every thread from \p A, but other data would not.
  virtual void seeWithOtherData(const Access & /*A*/,
                                const Activity & /*Who*/) {}
};

class Replay {
public:
  /// \p WithValues: whether monitors will ask what is stored, not only where.
  Replay(const LoopNest &Kernel, const Scenario &World, bool WithValues,
         int64_t Budget, int64_t Scale);

  /// Says whether the block ran to its end within the budget.
  bool run(const Triple &Index, llvm::ArrayRef<Monitor *> Watching);

  /// The threads in this round of the innermost loop.
  [[nodiscard]] const Activity &scope() const { return Scope; }

  const LoopNest &Kernel;
  const Scenario &World;
  const bool WithValues;
  Lanes Values;
  Triple Block = {}; ///< The one being run.
  LaneSet Exited;
  /// By index: the events that surely happened in some thread so far.
  std::vector<bool> Reached;
  /// The loops whose counters never reach their bounds.
  llvm::DenseSet<const Loop *> Endless;
  /// Those that were stopped, for their cost, before their last rounds.
  llvm::SetVector<const Loop *> CutShort;
  /// Counts the rounds started, and by loop depth its value as each began.
  unsigned Clock = 0;
  llvm::SmallVector<unsigned, 8> RoundStarts;
  /// A monitor met something that it can only judge by the values stored.
  bool NeedsValues = false;

private:
  class LoopRun;

  Activity activityOf(Term Guard);
  LaneSet whereDataCanMake(Term Condition, bool Wanted, unsigned Depth = 0);
  void runEvents(unsigned Begin, unsigned End);
  void missAll(const Loop &L);

  int64_t Budget;
  int64_t Scale; ///< Multiplies the work that a loop may take.
  llvm::ArrayRef<Monitor *> Monitors;
  Activity Scope;
  /// Each loop's last full round the time before, which is usually right again.
  llvm::DenseMap<const Loop *, int64_t> LastRounds;
  llvm::DenseMap<Term, bool> TestsOnlyData;
};

} // namespace cudatidy
