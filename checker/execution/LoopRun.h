#pragma once

#include "execution/Lanes.h"
#include "execution/LoopNest.h"
#include "execution/Monitor.h"

namespace cudatidy {

class Replay;

/// One execution of a loop by the running cursor: its first rounds, and then
/// its last ones.
class LoopRun {
public:
  LoopRun(Replay &R, const Loop &L);

  [[nodiscard]] const Loop &loop() const { return L; }
  /// Each says whether a round has been entered. If not, the loop is over.
  bool start(const Activity &Entry);
  bool repeat();

  Activity Outer; ///< The threads in the loop around it.

private:
  struct Variable {
    const Recurrence *Flow;
    Column Now, Last;
  };

  [[nodiscard]] bool isWanted(const Variable &V) const;
  [[nodiscard]] bool hasResults() const;
  [[nodiscard]] bool hasExactResults() const;
  void enter();
  void leave(const LaneSet &Leaving, const LaneSet &Unsure);
  void finish();
  bool continuesAfter(int64_t Number);
  std::optional<int64_t> lastRound();
  void stepTo(int64_t Number);
  void jumpTo(int64_t Number);
  bool affords(bool Enough);
  bool plan(int64_t Spent);
  bool goesOn();
  bool goesOnCovering();
  bool endsByData();
  void advance(const Activity &Next);
  void cut();

  Replay &R;
  Lanes &Values;
  const Loop &L;
  const LoopNest::LoopFacts &About;
  unsigned Depth;
  llvm::SmallVector<Variable, 4> Variables;
  int64_t FirstWork = 0;
  int64_t Round = 0;
  int64_t Ran = 0;
  int64_t Horizon = 0; ///< Up to this round, no thought is needed.
  unsigned Searches = 0;
  bool DataEndsIt = false;
  bool SomeLeft = false;
};

} // namespace cudatidy
