// Runs a kernel's events for the threads of a block, in step, and shows each
// event to the monitors. The block starts as one cursor, which splits only at a
// wait that blocks some of its warps, so an ordinary kernel is run straight
// through.
#pragma once

#include "execution/Barriers.h"
#include "execution/Lanes.h"
#include "execution/LoopRun.h"
#include "execution/Order.h"

#include "llvm/ADT/SetVector.h"

namespace cudatidy {

/// Some threads of one block, at one place in the trace.
struct Cursor {
  Lanes Values;
  unsigned Member = 0; ///< The rank of its block in the cluster.
  LaneSet Threads;
  Activity Scope; ///< Those in this round of the innermost loop.
  unsigned Next = 0;
  std::vector<LoopRun> Loops;
  /// By loop depth, the replay's clock as each round began.
  llvm::SmallVector<unsigned, 8> RoundStarts;
  /// Those that have arrived at the next event, and have yet to pass it.
  std::optional<Activity> Arrived;

  [[nodiscard]] Cursor fork() const;
  void keepOnly(const LaneSet &Kept);
};

class Replay {
public:
  /// \p WithValues: whether monitors will ask what is stored, not only where.
  /// \p Scale multiplies the work that a loop or a cluster may take.
  Replay(const LoopNest &Kernel, const Scenario &World, bool WithValues,
         int64_t Budget, int64_t Scale);

  /// Runs the block at \p Index, with the rest of its cluster if they meet.
  /// Says whether that was within the budget.
  bool run(const Triple &Index, llvm::ArrayRef<Monitor *> Watching);
  /// The extents of what is run together, in blocks.
  static Triple clusterOf(const LoopNest &Kernel);

  Activity activityOf(Term Guard);
  /// Tells the monitors that rounds of \p L are skipped.
  void missAll(const Loop &L);
  void report(const Incident &Seen);
  /// Ends this block's run at \p At, which is a gap.
  void stop(Gap::Kind Why, const Event &At);

  /// Likewise, but shows \p At to the monitors first, since it may be a fault.
  void abandon(const Event &At, const LaneSet &Who);

  [[nodiscard]] unsigned members() const { return Blocks.size(); }
  [[nodiscard]] const Triple &blockOf(unsigned Member) const {
    return Blocks[Member];
  }
  [[nodiscard]] const Triple &block() const { return Blocks[Now.Member]; }
  [[nodiscard]] const LaneSet &exited(unsigned Member) const {
    return Exited[Member];
  }
  [[nodiscard]] LaneSet live(unsigned Member) const {
    return LaneSet::below(Values.count()) - Exited[Member];
  }
  /// Whether the running cursor has every thread of its block that has not
  /// ended.
  [[nodiscard]] bool holdsBlock() const {
    return !(live(Now.Member) - Now.Threads).any();
  }
  /// The member that \p Peer names in thread \p Rank; negative if none is
  /// known.
  int64_t memberOf(Term Peer, unsigned Rank);
  [[nodiscard]] const Barriers &barriers() const { return Waits; }
  [[nodiscard]] bool isOverBudget() const { return Values.Work > Budget; }

  const LoopNest &Kernel;
  const Scenario &World;
  const bool WithValues;
  const int64_t Scale;
  Cursor Now; ///< The one that is running.
  Lanes &Values = Now.Values;
  Order Time{*this};
  /// By index: the events that surely happened in some thread so far.
  std::vector<bool> Reached;
  /// The loops whose counters never reach their bounds.
  llvm::DenseSet<const Loop *> Endless;
  /// Where loops or whole blocks were stopped short.
  llvm::SetVector<std::pair<const Event *, Gap::Kind>> Stops;
  /// Each loop's last full round the time before, which is usually right again.
  llvm::DenseMap<const Loop *, int64_t> LastRounds;
  unsigned Clock = 0; ///< Counts the rounds started.
  /// Made-up data had a say in what arrived at barriers.
  bool SteeredByData = false;
  /// A monitor met something that it can only judge by the values stored.
  bool NeedsValues = false;

private:
  enum class Progress : uint8_t { None, Some, Done };

  void start(const Triple &Index);
  bool schedule();
  void switchTo(Cursor &Next);
  Progress resume();
  void letOthersGo(LaneSet Held);
  bool endRound();
  bool enterLoop(const Loop &L, const Activity &Who);
  bool synchronise(const Event &E, const Activity &Who);
  void show(const Event &E, const Activity &Who);
  void leave(const LaneSet &Threads);
  void diagnose();
  LaneSet whereDataCanMake(Term Condition, bool Wanted, unsigned Depth = 0);

  int64_t Budget, BlockLimit = 0;
  llvm::ArrayRef<Monitor *> Monitors;
  Barriers Waits{*this};
  std::deque<Cursor> Parked;
  std::vector<Triple> Blocks;
  std::vector<LaneSet> Exited;
  unsigned Rounds = 0; ///< Of loops with waits, in this turn.
  bool Stopped = false;
  /// Cursors may part the lanes of a warp, only to see whether a deadlock
  /// holds.
  bool SplitsWarps = false;
  llvm::DenseMap<Term, bool> TestsOnlyData;
};

} // namespace cudatidy
