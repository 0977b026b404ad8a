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

void Barriers::checkWaits(const Mbarrier &Last, const PhasedKey &Key,
                          const Phased &State) {
  for (const Visit &Wait : State.Waits) {
    if (!isScheduleExact() || R.Time.coversWarp(State.Gathered, Wait.When) ||
        R.Time.coversWarp(State.Senders, Wait.When))
      continue;
    R.report(
        {.Is = Incident::Kind::LateWait,
         .At = Wait.At,
         .Other = State.Arrivals.empty() ? &Last : State.Arrivals.back().At,
         .Thread = Wait.When.Rank,
         .Block = R.Time.blockOf(Wait.When),
         .State = {.Number = std::get<2>(Key), .Phase = State.Phase - 1}});
  }
}

} // namespace cudatidy
