// One schedule stands for all only if arrivals and waits pair with phases in
// one way. They do if each arrival follows those of the phase before, and each
// wait precedes the end of the phase after. A warp is taken as a whole.
#include "execution/Replay.h"

namespace cudatidy {

/// Whether all that orders the warps is in `Order`.
bool Barriers::isScheduleExact() const {
  return !R.SteeredByData && !R.Kernel.HasUnknownBarrier &&
         !R.Kernel.Signalling.spinsInShared();
}

Incident Barriers::incidentAt(Incident::Kind Is, const Visit &Past,
                              BarrierState State) const {
  return {.Is = Is,
          .At = Past.At,
          .Thread = Past.When.Rank,
          .Block = R.Time.blockOf(Past.When),
          .State = State};
}

void Barriers::note(Visits &List, const Event &E, const LaneSet &Who) {
  forEachWarp(Who, [&](unsigned Rank, const LaneSet &) {
    const Visit Now = {&E, R.Time.now(nullptr, Rank)};
    auto *Own = llvm::find_if(List, [&](const Visit &Old) {
      return Old.When.Block == Now.When.Block &&
             Old.When.Rank / WarpSize == Rank / WarpSize;
    });
    (Own == List.end() ? List.emplace_back() : *Own) = Now;
  });
}

/// A copy publishes nothing that its thread did before, but cannot end before
/// that either.
void Barriers::noteCopy(const LaneSet &Who, PhaseEnd End) {
  const unsigned Block = R.Time.now(nullptr, 0).Block;
  for (Phased &State : llvm::make_second_range(Mbarriers))
    for (Visit &Wait : State.Waits)
      if (Wait.Then.Agent == 0 && Wait.When.Block == Block &&
          Who.warp(Wait.When.Rank / WarpSize) != 0)
        Wait.Then = End;
}

void Barriers::checkArrival(const Event &E, const LaneSet &Who,
                            const Visits &Earlier, BarrierState State) {
  if (!isScheduleExact())
    return;
  forEachWarp(Who, [&](unsigned Rank, const LaneSet &) {
    const auto *Unknown = llvm::find_if(Earlier, [&](const Visit &Old) {
      return !R.Time.warpKnows(Rank, Old.When);
    });
    if (Unknown == Earlier.end())
      return;
    Incident Seen = incident(Incident::Kind::EarlyArrival, E, Rank, State);
    std::tie(Seen.Other, Seen.OtherThread, Seen.OtherBlock) = std::tuple(
        Unknown->At, Unknown->When.Rank, R.Time.blockOf(Unknown->When));
    R.report(Seen);
  });
}

/// The block's barrier is also named barrier 0.
void Barriers::checkBlockBarrier(const Event &E, const LaneSet &Who) {
  const auto Known = Meetings.find({R.Now.Member, 0});
  if (Known == Meetings.end())
    return;
  const Meeting &State = Known->second;
  if (State.Expected != 0)
    checkArrival(E, Who, State.EarlierArrivals, {.Phase = State.Generation});
}

/// A parity cannot tell a phase from the one two before it.
void Barriers::checkEarlyWait(const Mbarrier &Step, const PhasedKey &Key,
                              const Phased &State, const LaneSet &Who) {
  if (State.Phase < 2 || Step.Does != Mbarrier::Operation::WaitParity)
    return;
  const PhaseEnd Before = {State.Agent, static_cast<uint32_t>(State.Phase - 1)};
  auto HasSeen = [&](unsigned Rank) { return R.Time.hasSeen(Rank, Before); };
  if (R.World.Abstract && Who.find(std::not_fn(HasSeen)) >= 0)
    R.stop(Gap::Kind::Synchronisation, Step);
  forEachWarp(Who, [&](unsigned Rank, const LaneSet &Warp) {
    auto IsKnown = [&](const Visit &Old) {
      return R.Time.warpKnows(Rank, Old.When);
    };
    if (isScheduleExact() && Warp.find(HasSeen) < 0 &&
        llvm::none_of(State.EarlierArrivals, IsKnown))
      R.report(
          incident(Incident::Kind::EarlyWait, Step, Rank,
                   {.Number = std::get<2>(Key), .Phase = State.Phase - 1}));
  });
}

/// A proof cannot take a warp as a whole: each lane must know the phase that it
/// adds to.
void Barriers::checkEachLane(const Mbarrier &Step, Phased &State,
                             const LaneSet &Who) {
  using enum Mbarrier::Operation;
  const PhaseEnd Last = {State.Agent, static_cast<uint32_t>(State.Phase)};
  Who.forEach([&](unsigned Rank) {
    if (State.Phase > 0 && !R.Time.hasSeen(Rank, Last))
      R.stop(Gap::Kind::Synchronisation, Step);
    if (Step.Does == Expect || Step.Does == TrackCopies)
      State.Additions.push_back({&Step, R.Time.now(nullptr, Rank)});
  });
}

/// Only an arrival that follows them holds the phase open for more bytes or
/// copies.
void Barriers::checkAdditions(const PhasedKey &Key, const Phased &State) {
  for (const Visit &Added : State.Additions)
    if (R.World.Abstract &&
        !R.Time.covers(State.Gathered, Added.When, Added.When.Step))
      R.stop(Gap::Kind::Synchronisation, *Added.At);
    else if (isScheduleExact() &&
             !R.Time.coversWarp(State.Gathered, Added.When))
      R.report(incidentAt(Incident::Kind::EarlyEnd, Added,
                          {.Number = std::get<2>(Key), .Phase = State.Phase}));
}

void Barriers::checkRenewal(const Mbarrier &Init, const PhasedKey &Key,
                            unsigned Rank) {
  const auto Known = Mbarriers.find(Key);
  if (Known == Mbarriers.end() || Init.ExcusesExits || !isScheduleExact())
    return;
  for (const Visit &Wait : Known->second.Waits)
    if (!R.Time.warpKnows(Rank, Wait.When)) {
      Incident Seen = incidentAt(Incident::Kind::Renewed, Wait,
                                 {.Number = std::get<2>(Key)});
      Seen.Other = &Init;
      R.report(Seen);
    }
}

void Barriers::checkWaits(const Mbarrier &Last, const PhasedKey &Key,
                          const Phased &State) {
  checkAdditions(Key, State);
  for (const Visit &Wait : State.Waits) {
    const bool PrecedesCopy =
        R.Kernel.HasUncountedBytes ||
        (Wait.Then.Agent != 0 &&
         State.Gathered[Wait.Then.Agent] >= Wait.Then.Time);
    if (!isScheduleExact() || PrecedesCopy ||
        R.Time.coversWarp(State.Gathered, Wait.When) ||
        R.Time.coversWarp(State.Senders, Wait.When))
      continue;
    Incident Seen =
        incidentAt(Incident::Kind::LateWait, Wait,
                   {.Number = std::get<2>(Key), .Phase = State.Phase - 1});
    Seen.Other = State.Arrivals.empty() ? &Last : State.Arrivals.back().At;
    R.report(Seen);
  }
}

} // namespace cudatidy
