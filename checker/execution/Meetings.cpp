// Barriers that whole warps meet at, from any place in the code.
#include "execution/Replay.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr int64_t NamedBarriers = 16;

} // namespace

Barriers::MeetingKey Barriers::meetingOf(const Event &E, unsigned Rank) {
  if (const auto *Named = dyn_cast<Rendezvous>(&E))
    return Named->Id
               ? MeetingKey(R.Now.Member, exact(E, Named->Id, Rank).value_or(0))
               : MeetingKey(-1, 0);
  // Tiles take ids that no named barrier has.
  const int64_t Size = llvm::cast<Barrier>(E).GroupSize;
  return {R.Now.Member,
          Size == 0 ? 0 : -((Size * MaxThreadsPerBlock) + (Rank / Size))};
}

int64_t Barriers::warpsExpected(const MeetingKey &Key,
                                const Meeting &State) const {
  int64_t Live = 0;
  for (unsigned Member = 0; Member < R.members() && State.Expected == 0;
       ++Member)
    if (Key.first < 0 || Key.first == Member)
      forEachWarp(R.live(Member) & State.Among,
                  [&](unsigned, const LaneSet &) { ++Live; });
  return State.Expected != 0 ? State.Expected : Live;
}

void Barriers::settle(const MeetingKey &Key, Meeting &State) {
  // A warp that arrived and then exited is neither awaited nor counted.
  int64_t Gone = 0;
  for (const auto [Slot, Generation] : llvm::enumerate(State.Joined))
    Gone +=
        State.Expected == 0 && Generation > State.Generation &&
                R.live(Slot / LaneSet::Warps).warp(Slot % LaneSet::Warps) == 0
            ? 1
            : 0;
  if (State.Arrived == 0 || State.Arrived - Gone < warpsExpected(Key, State))
    return;
  for (unsigned Member = 0; Member < R.members() && State.Expected == 0;
       ++Member)
    if (Key.first < 0 || (Key.first == Member && Key.second >= 0))
      State.Gathered.join(R.Time.knownAtExit(Member));
  State.Released = std::exchange(State.Gathered, {});
  State.EarlierArrivals = std::exchange(State.Arrivals, {});
  State.Arrived = 0;
  ++State.Generation;
}

bool Barriers::join(const Event &E, unsigned Rank, const LaneSet &Warp) {
  using enum Incident::Kind;
  const auto *Named = dyn_cast<Rendezvous>(&E);
  const MeetingKey Key = meetingOf(E, Rank);
  const std::optional<int64_t> Count =
      Named && Named->Count ? exact(E, Named->Count, Rank) : 0;
  Meeting &State = Meetings[Key];
  State.Joined.resize(size_t{R.members()} * LaneSet::Warps);
  int64_t &Joined =
      State.Joined[(R.Now.Member * LaneSet::Warps) + (Rank / WarpSize)];
  std::optional<Incident::Kind> Wrong;
  if (Named && !Range{0, NamedBarriers - 1}.contains(Key.second))
    Wrong = BadId;
  else if (Count && Named && Named->Count &&
           (*Count <= 0 || *Count % WarpSize != 0))
    Wrong = BadCount;
  else if (Joined > State.Generation && (!Named || !Named->Waits))
    Wrong = ArrivedTwice;
  else if (Count > 0 && State.Arrived > 0 && State.Expected != 0 &&
           *Count != State.Expected * WarpSize)
    Wrong = CountsDiffer;
  if (Wrong >= ArrivedTwice && (!isScheduleExact() || !Named))
    R.stop(Gap::Kind::Synchronisation, E);
  else if (Wrong)
    R.report(incident(*Wrong, E, Rank,
                      {.Number = Key.second,
                       .Missing = State.Expected * WarpSize,
                       .Expected = Count.value_or(0)}));
  if (Wrong || !Count)
    return false;
  const int64_t Size =
      Key.second < 0 ? llvm::cast<Barrier>(E).GroupSize : MaxThreadsPerBlock;
  const unsigned First = Rank - (Rank % Size);
  State.Among = LaneSet::below(std::min(First + Size, MaxThreadsPerBlock)) -
                LaneSet::below(First);
  State.Expected = *Count / WarpSize;
  Joined = State.Generation + 1;
  ++State.Arrived;
  // One for all threads cannot end without any of them.
  if (*Count != 0) {
    checkArrival(E, Warp, State.EarlierArrivals,
                 {.Number = Key.second, .Phase = State.Generation});
    note(State.Arrivals, E, Warp);
  }
  R.Time.release(Warp, State.Gathered, !Named || !Named->Relaxed,
                 Reach::Cluster);
  settle(Key, State);
  return true;
}

bool Barriers::awaitsMeeting(const Event &E, unsigned Rank) {
  const Meeting &State = Meetings[meetingOf(E, Rank)];
  const size_t Slot = (R.Now.Member * LaneSet::Warps) + (Rank / WarpSize);
  return Slot < State.Joined.size() && State.Joined[Slot] > State.Generation;
}

void Barriers::leaveMeeting(const Event &E, const LaneSet &Who) {
  std::map<MeetingKey, LaneSet> Parties;
  forEachWarp(Who, [&](unsigned Rank, const LaneSet &Warp) {
    LaneSet &Party = Parties[meetingOf(E, Rank)];
    Party = Party | Warp;
  });
  for (const auto &[Key, Party] : Parties)
    R.Time.acquire(Party, Meetings[Key].Released);
}

void Barriers::excuseExited() {
  for (auto &[Key, State] : Meetings)
    settle(Key, State);
}

} // namespace cudatidy
