// The concrete state of the barriers at which cursors block: named barriers,
// the cluster's, and mbarriers.
#pragma once

#include "execution/Order.h"

#include <map>

namespace cudatidy {

class Barriers {
public:
  explicit Barriers(Replay &R) : R(R) {}

  void start();
  /// Does what \p E does before it waits. Says whether it may then have to
  /// wait.
  bool arrive(const Event &E, const Activity &Who);
  LaneSet blockedAmong(const Event &E, const Activity &Who);
  /// Lets \p Who, of whom none is blocked, learn what the barrier knows.
  void pass(const Event &E, const Activity &Who);
  /// Ends the meetings that waited only for threads which have now exited.
  void excuseExited();

  Incident describeWait(const Event &E, const Activity &Who);
  /// The barrier that \p Step names in thread \p Rank, if it is initialised.
  [[nodiscard]] std::optional<BarrierState> stateAt(const Mbarrier &Step,
                                                    unsigned Rank) const;
  /// Whether a library may have arrived for threads that left.
  [[nodiscard]] bool mayHaveDropped() const;

private:
  /// A warp's arrival at a barrier, or the end of its wait.
  struct Visit {
    const Event *At = nullptr;
    Epoch When;
    PhaseEnd Then; ///< What the warp's next bulk load holds up.
  };
  using Visits = llvm::SmallVector<Visit, 4>;

  /// A named barrier, or the one of a tile or of the cluster. Warps arrive
  /// whole.
  struct Meeting {
    int64_t Generation = 0;
    int64_t Expected =
        0; ///< In warps; 0 for all in `Among` that have not exited.
    int64_t Arrived = 0;
    LaneSet Among;
    /// By member and warp: the generation that it last arrived in, plus one.
    std::vector<int64_t> Joined;
    Visits Arrivals, EarlierArrivals;
    VectorClock Gathered, Released;
  };
  /// By member, which is -1 for the cluster's, and by id.
  using MeetingKey = std::pair<int64_t, int64_t>;

  struct Phased {
    const Mbarrier *Init = nullptr, *Invalidation = nullptr;
    Epoch Initialised;
    uint32_t Agent = 0;
    std::optional<PhaseEnd> Announced; ///< The last to expect uncounted bytes.
    bool CopiesFirst = false;          ///< Before their bytes are expected.
    int64_t Phase = 0, Expected = 0, Missing = 0, Bytes = 0;
    /// In this phase and in the last, and the waits that the last one ended.
    Visits Arrivals, EarlierArrivals, Waits;
    /// What added bytes or copies to this phase without arriving.
    std::vector<Visit> Additions;
    VectorClock Senders; ///< What those who started its copies knew.
    VectorClock Gathered, Released;
  };
  /// By object, member and offset.
  using PhasedKey = std::tuple<const Object *, int64_t, int64_t>;

  std::optional<int64_t> exact(const Event &E, Term Value, unsigned Rank);
  Incident incident(Incident::Kind Is, const Event &E, unsigned Rank,
                    BarrierState State) const;
  template <typename Visitor>
  void forEachWarp(const LaneSet &Who, Visitor Each) const;

  // Pairings.cpp
  [[nodiscard]] bool isScheduleExact() const;
  [[nodiscard]] Incident incidentAt(Incident::Kind Is, const Visit &Past,
                                    BarrierState State) const;
  void note(Visits &List, const Event &E, const LaneSet &Who);
  void checkArrival(const Event &E, const LaneSet &Who, const Visits &Earlier,
                    BarrierState State);
  void noteCopy(const LaneSet &Who, PhaseEnd End);
  void checkBlockBarrier(const Event &E, const LaneSet &Who);
  void checkEarlyWait(const Mbarrier &Step, const PhasedKey &Key,
                      const Phased &State, const LaneSet &Who);
  void checkRenewal(const Mbarrier &Init, const PhasedKey &Key, unsigned Rank);
  void checkAdditions(const PhasedKey &Key, const Phased &State);
  void checkEachLane(const Mbarrier &Step, Phased &State, const LaneSet &Who);
  void checkWaits(const Mbarrier &Last, const PhasedKey &Key,
                  const Phased &State);

  // Meetings.cpp
  MeetingKey meetingOf(const Event &E, unsigned Rank);
  bool join(const Event &E, unsigned Rank, const LaneSet &Warp);
  [[nodiscard]] int64_t warpsExpected(const MeetingKey &Key,
                                      const Meeting &State) const;
  void settle(const MeetingKey &Key, Meeting &State);
  bool awaitsMeeting(const Event &E, unsigned Rank);
  void leaveMeeting(const Event &E, const LaneSet &Who);

  // Mbarriers.cpp
  using Users = llvm::SmallVector<std::pair<PhasedKey, LaneSet>, 2>;
  Users usersOf(const Mbarrier &Step, const LaneSet &Who);
  void initialise(const Mbarrier &Step, const PhasedKey &Key,
                  const LaneSet &Who);
  Phased *ready(const Mbarrier &Step, const PhasedKey &Key, const LaneSet &Who);
  void endPhase(const Mbarrier &Step, const PhasedKey &Key, Phased &State);
  void operate(const Mbarrier &Step, const LaneSet &Who);
  void count(const Mbarrier &Step, const PhasedKey &Key, Phased &State,
             const LaneSet &Who);
  LaneSet awaitingPhase(const Mbarrier &Step, const LaneSet &Who);
  bool isHeeded(Term Result);
  void observePhase(const Mbarrier &Step, const LaneSet &Who);
  static BarrierState stateOf(const PhasedKey &Key, const Phased &State);

  Replay &R;
  llvm::DenseMap<Term, bool> Heeded;
  std::map<MeetingKey, Meeting> Meetings;
  llvm::DenseMap<PhasedKey, Phased> Mbarriers;
};

template <typename Visitor>
void Barriers::forEachWarp(const LaneSet &Who, Visitor Each) const {
  for (unsigned Warp = 0; Warp < LaneSet::Warps; ++Warp) {
    if (Who.warp(Warp) == 0)
      continue;
    LaneSet Lanes;
    Lanes.warp(Warp) = Who.warp(Warp);
    Each((Warp * WarpSize) + std::countr_zero(Who.warp(Warp)), Lanes);
  }
}

} // namespace cudatidy
