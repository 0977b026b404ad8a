// What a replay shows to those who watch it.
#pragma once

#include "execution/LaneSet.h"
#include "execution/Scenario.h"
#include "trace/Event.h"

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

/// A barrier as a thread finds it.
struct BarrierState {
  int64_t Number = 0; ///< The offset of an mbarrier, or the id of a named one.
  int64_t Phase = 0;
  int64_t Missing = 0, Expected = 0; ///< Arrivals.
  int64_t Bytes = 0; ///< Expected and not delivered; negative for the reverse.
};

/// A barrier is used against its rules, or for ever.
struct Incident {
  enum class Kind : uint8_t {
    Deadlock,       ///< `Other` is where another warp waits, if one does.
    NotInitialised, ///< `Other` is the initialisation, if one has happened.
    TooManyArrivals,
    BadCount, ///< `State.Expected`
    BadId,
    ArrivedTwice,
    Invalidated, ///< By `Other`.
    RemoteWait,
    CountsDiffer, ///< `State.Expected` here, and `State.Missing` in another
                  ///< warp.
                  // With these the run goes on, since only another schedule
                  // goes wrong.
    EarlyArrival, ///< It may count for the phase before, as `Other` does.
    EarlyEnd,     ///< The phase may end before these bytes are expected.
    Renewed,      ///< `Other` may initialise it again before this wait ends.
    EarlyWait,    ///< It may pass before the phase before has ended.
    LateWait,     ///< The next phase may end first, by the arrival `Other`.
  };

  Kind Is;
  const Event *At = nullptr, *Other = nullptr;
  int64_t Thread = 0, OtherThread = 0;
  Triple Block = {}, OtherBlock = {};
  BarrierState State;

  [[nodiscard]] bool endsRun() const { return Is < Kind::EarlyArrival; }
};

class Monitor {
public:
  virtual ~Monitor() = default;

  /// A block, or a cluster of them, starts.
  virtual void startBlock() {}
  /// Every thread of it has ended.
  virtual void endBlock() {}
  virtual void notice(const Incident & /*Seen*/) {}
  /// \p E happens, or may happen, in some thread.
  virtual void see(const Event &E, const Activity &Who) = 0;
  virtual void startLoop(const Loop & /*L*/) {}
  /// The threads \p Ran have come to the end of a round.
  virtual void endRound(const Loop & /*L*/, const LaneSet & /*Ran*/) {}
  virtual void skipRounds(const Loop & /*L*/) {}
  /// \p E may happen in threads or rounds that are not replayed.
  virtual void miss(const Event & /*E*/) {}
  /// The made-up data keeps every thread from \p A, but other data would not.
  virtual void seeWithOtherData(const Access & /*A*/,
                                const Activity & /*Who*/) {}
};

} // namespace cudatidy
