#include "execution/Barriers.h"

#include "execution/Replay.h"

using llvm::dyn_cast;

namespace cudatidy {

void Barriers::start() {
  Meetings.clear();
  Mbarriers.clear();
}

/// None, and the run stops, if the value is not known.
std::optional<int64_t> Barriers::exact(const Event &E, Term Value,
                                       unsigned Rank) {
  const Column &Values = R.Values[Value];
  if (!Values.FromData && !isHole(Values[Rank]))
    return Values[Rank];
  R.stop(Gap::Kind::Synchronisation, E);
  return std::nullopt;
}

Incident Barriers::incident(Incident::Kind Is, const Event &E, unsigned Rank,
                            BarrierState State) const {
  return {
      .Is = Is, .At = &E, .Thread = Rank, .Block = R.block(), .State = State};
}

bool Barriers::arrive(const Event &E, const Activity &Who) {
  // A cursor that has all who take part waits for nobody.
  if (const auto *Wait = dyn_cast<Barrier>(&E)) {
    const int64_t Size = Wait->Among == Barrier::Scope::Group
                             ? Wait->GroupSize
                             : MaxThreadsPerBlock;
    if (Wait->Among != Barrier::Scope::Group)
      checkBlockBarrier(E, Who.Sure);
    const LaneSet Others = R.live(R.Now.Member) - R.Now.Threads;
    const bool Apart = Others.find([&](unsigned Rank) {
      const unsigned First = Rank - (Rank % Size);
      return Rank % WarpSize == 0 &&
             (Who.Possible &
              (LaneSet::below(std::min(First + Size, MaxThreadsPerBlock)) -
               LaneSet::below(First)))
                 .any();
    }) >= 0;
    if (!Apart)
      return false;
  }
  if (Who.Sure != Who.Possible) {
    R.stop(Gap::Kind::Synchronisation, E);
    return false;
  }
  R.Time.tick();
  if (const auto *Step = dyn_cast<Mbarrier>(&E)) {
    operate(*Step, Who.Sure);
    return Step->waits();
  }
  const auto *Named = dyn_cast<Rendezvous>(&E);
  bool Joined = true;
  if (!Named || Named->Arrives)
    forEachWarp(Who.Sure, [&](unsigned Rank, const LaneSet &Warp) {
      Joined = Joined && join(E, Rank, Warp);
    });
  return Joined && (!Named || Named->Waits);
}

LaneSet Barriers::blockedAmong(const Event &E, const Activity &Who) {
  if (const auto *Step = dyn_cast<Mbarrier>(&E))
    return Step->Result && !R.Kernel.MustSucceed.contains(Step->Result)
               ? LaneSet()
               : awaitingPhase(*Step, Who.Sure);
  LaneSet Blocked;
  forEachWarp(Who.Sure, [&](unsigned Rank, const LaneSet &Warp) {
    if (awaitsMeeting(E, Rank))
      Blocked = Blocked | Warp;
  });
  return Blocked;
}

void Barriers::pass(const Event &E, const Activity &Who) {
  if (const auto *Step = dyn_cast<Mbarrier>(&E))
    observePhase(*Step, Who.Sure);
  else
    leaveMeeting(E, Who.Sure);
}

Incident Barriers::describeWait(const Event &E, const Activity &Who) {
  const unsigned Rank = blockedAmong(E, Who).first();
  LaneSet One;
  One.add(Rank);
  if (const auto *Step = dyn_cast<Mbarrier>(&E)) {
    const PhasedKey Key = usersOf(*Step, One).front().first;
    return incident(Incident::Kind::Deadlock, E, Rank,
                    stateOf(Key, Mbarriers[Key]));
  }
  const MeetingKey Key = meetingOf(E, Rank);
  const Meeting &State = Meetings[Key];
  const int64_t Expected = warpsExpected(Key, State);
  return incident(Incident::Kind::Deadlock, E, Rank,
                  {Key.second, State.Generation,
                   (Expected - State.Arrived) * WarpSize, Expected * WarpSize});
}

bool Barriers::mayHaveDropped() const {
  return llvm::any_of(Mbarriers, [&](const auto &Entry) {
    return Entry.second.Init->ExcusesExits &&
           R.exited(std::get<1>(Entry.first)).any();
  });
}

} // namespace cudatidy
