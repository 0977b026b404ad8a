// Barriers in shared memory, whose phases end when their arrivals and their
// bytes are all in. A copy delivers its bytes as it starts, which is one way
// that it may go; its accesses still last until the phase is observed.
#include "execution/Replay.h"
#include "logic/Rewrite.h"

namespace cudatidy {
namespace {

using Operation = Mbarrier::Operation;
using enum Incident::Kind;

constexpr Range ValidCounts = {1, (1 << 20) - 1};

} // namespace

BarrierState Barriers::stateOf(const PhasedKey &Key, const Phased &State) {
  return {std::get<2>(Key), State.Phase, State.Missing, State.Expected,
          State.Bytes};
}

std::optional<BarrierState> Barriers::stateAt(const Mbarrier &Step,
                                              unsigned Rank) const {
  const PhasedKey Key = {&Step.Target->bytes(), R.memberOf(Step.Peer, Rank),
                         R.Values[Step.Offset][Rank]};
  const auto Known = Mbarriers.find(Key);
  if (Known == Mbarriers.end())
    return std::nullopt;
  return stateOf(Key, Known->second);
}

/// The threads of \p Who, by the barrier that each names.
Barriers::Users Barriers::usersOf(const Mbarrier &Step, const LaneSet &Who) {
  Users Found;
  const Column &Offsets = R.Values[Step.Offset];
  const bool Uniform = Offsets.isUniform() && !Step.Peer;
  (void)Who.find([&](unsigned Rank) {
    const std::optional<int64_t> Offset = exact(Step, Step.Offset, Rank);
    const int64_t Member = R.memberOf(Step.Peer, Rank);
    if (!Offset || Member < 0) {
      R.abandon(Step, Who);
      return true;
    }
    const PhasedKey Key = {&Step.Target->bytes(), Member, *Offset};
    auto *Known = llvm::find_if(
        Found, [&](const auto &Entry) { return Entry.first == Key; });
    if (Known == Found.end())
      Known = &Found.emplace_back(Key, Uniform ? Who : LaneSet());
    Known->second.add(Rank);
    return Uniform;
  });
  return Found;
}

void Barriers::initialise(const Mbarrier &Step, const PhasedKey &Key,
                          const LaneSet &Who) {
  const unsigned Rank = Who.first();
  const std::optional<int64_t> Count =
      Step.Value ? exact(Step, Step.Value, Rank) : Who.count();
  if (Count && !ValidCounts.contains(*Count))
    R.report(incident(BadCount, Step, Rank,
                      {.Number = std::get<2>(Key), .Expected = *Count}));
  checkRenewal(Step, Key, Rank);
  Mbarriers[Key] = {.Init = &Step,
                    .Initialised = R.Time.now(nullptr, Rank),
                    .Agent = R.Time.newAgent(),
                    .Expected = Count.value_or(1),
                    .Missing = Count.value_or(1)};
}

/// Null, and the run stops, unless all of \p Who know that it is initialised.
Barriers::Phased *Barriers::ready(const Mbarrier &Step, const PhasedKey &Key,
                                  const LaneSet &Who) {
  const auto Known = Mbarriers.find(Key);
  Phased *State = Known == Mbarriers.end() ? nullptr : &Known->second;
  const bool WaitsRemotely = Step.waits() && std::get<1>(Key) != R.Now.Member;
  if (WaitsRemotely ||
      (State && State->Invalidation && Step.Does != Operation::Invalidate)) {
    Incident Seen = incident(WaitsRemotely ? RemoteWait : Invalidated, Step,
                             Who.first(), {.Number = std::get<2>(Key)});
    Seen.Other = WaitsRemotely ? nullptr : State->Invalidation;
    R.report(Seen);
    return nullptr;
  }
  // After two phases, each thread that takes part has been seen.
  const int Early = !State ? Who.first()
                    : State->Phase > 1
                        ? -1
                        : Who.find([&](unsigned Rank) {
                            return !R.Time.knows(Rank, State->Initialised);
                          });
  if (Early < 0)
    return State;
  Incident Seen =
      incident(NotInitialised, Step, Early, {.Number = std::get<2>(Key)});
  Seen.OtherBlock = R.blockOf(std::get<1>(Key));
  if (State)
    std::tie(Seen.Other, Seen.OtherThread) =
        std::pair(State->Init, State->Initialised.Rank);
  if (!State && (R.SteeredByData || R.Kernel.HasUnknownBarrier))
    R.stop(Gap::Kind::Synchronisation, Step);
  else
    R.report(Seen);
  return nullptr;
}

/// Takes in arrivals and bytes, and ends the phase if that was all.
void Barriers::count(const Mbarrier &Step, const PhasedKey &Key, Phased &State,
                     const LaneSet &Who) {
  const bool Arrives =
      Step.Does == Operation::Arrive || Step.Does == Operation::Drop;
  int64_t Total = 0;
  if (Arrives || !R.Kernel.HasUncountedBytes)
    Who.forEach([&](unsigned Rank) {
      Total += exact(Step, Step.Value, Rank).value_or(0);
    });
  if (Arrives && Total > State.Missing) {
    // With none missing, the phase is held up by its bytes.
    Incident Seen =
        incident(TooManyArrivals, Step, Who.first(), stateOf(Key, State));
    std::tie(Seen.Other, Seen.State.Expected) = std::pair(State.Init, Total);
    R.SteeredByData ? R.stop(Gap::Kind::Synchronisation, Step) : R.report(Seen);
    return;
  }
  if (Arrives) {
    checkArrival(Step, Who, State.EarlierArrivals, stateOf(Key, State));
    // Its arrivals do not end a phase that has copies, so knowing of those is
    // not enough.
    const PhaseEnd Last = {State.Agent, static_cast<uint32_t>(State.Phase)};
    auto HasSeen = [&](unsigned Rank) { return R.Time.hasSeen(Rank, Last); };
    if (State.Phase > 0 && State.Senders.size() != 0 && isScheduleExact() &&
        Who.find(HasSeen) < 0)
      R.report(incident(EarlyArrival, Step, Who.first(), stateOf(Key, State)));
    note(State.Arrivals, Step, Who);
    const Reach Needed =
        std::get<1>(Key) == R.Now.Member ? Reach::Block : Reach::Cluster;
    R.Time.release(Who, State.Gathered, !Step.Relaxed && Step.Scope >= Needed,
                   Needed);
    State.Missing -= Total;
    State.Expected -= Step.Does == Operation::Drop ? Total : 0;
  } else {
    if (Step.Does == Operation::Expect && State.Bytes == 0 && Total > 0)
      State.Additions.push_back({&Step, R.Time.now(nullptr, Who.first())});
    State.Bytes += Step.Does == Operation::Expect ? Total : -Total;
    if (Step.Does == Operation::Complete) {
      R.Time.release(Who, State.Senders);
      noteCopy(Who, {State.Agent, static_cast<uint32_t>(State.Phase + 1)});
    }
  }
  if (State.Missing == 0 && State.Bytes == 0)
    endPhase(Step, Key, State);
}

void Barriers::endPhase(const Mbarrier &Step, const PhasedKey &Key,
                        Phased &State) {
  checkWaits(Step, Key, State);
  State.Waits.clear();
  State.Additions.clear();
  State.EarlierArrivals = std::exchange(State.Arrivals, {});
  State.Gathered.raise(State.Agent, ++State.Phase);
  State.Released = State.Gathered;
  State.Missing = State.Expected;
}

void Barriers::operate(const Mbarrier &Step, const LaneSet &Who) {
  Column Phases;
  for (const auto &[Key, Party] : usersOf(Step, Who)) {
    if (Step.Does == Operation::Init) {
      initialise(Step, Key, Party);
      continue;
    }
    Phased *State = ready(Step, Key, Party);
    if (!State || Step.waits())
      continue;
    if (Step.Does == Operation::Invalidate) {
      State->Invalidation = &Step;
      continue;
    }
    if (R.World.Abstract)
      checkEachLane(Step, *State, Party);
    const PhaseEnd End = {State->Agent,
                          static_cast<uint32_t>(State->Phase + 1)};
    if (Step.Does == Operation::TrackCopies)
      Party.forEach([&](unsigned Rank) { R.Time.trackCopies(Rank, End); });
    else if (Step.Does == Operation::Complete)
      Party.forEach([&](unsigned Rank) {
        R.Time.trackTransaction(Rank, State->Announced.value_or(End));
      });
    // Where bytes are not counted, nothing holds a phase open for the copies
    // that follow its announcement.
    State->CopiesFirst |= Step.Does == Operation::Complete && !State->Announced;
    if (Step.Does == Operation::Expect && R.Kernel.HasUncountedBytes &&
        !State->CopiesFirst)
      State->Announced = End;
    if (Step.Result)
      R.Values.merge(Phases, Column::of(State->Phase), Party);
    if (Step.Does != Operation::TrackCopies)
      count(Step, Key, *State, Party);
  }
  if (Step.Result && !Step.waits())
    R.Values.bind(Step.Result, Phases);
}

LaneSet Barriers::awaitingPhase(const Mbarrier &Step, const LaneSet &Who) {
  LaneSet Waiting;
  const Column &Values = R.Values[Step.Value];
  for (const auto &[Key, Party] : usersOf(Step, Who)) {
    const auto Known = Mbarriers.find(Key);
    const int64_t Phase = Known == Mbarriers.end() ? 0 : Known->second.Phase;
    Party.forEach([&](unsigned Rank) {
      if (Values.FromData || isHole(Values[Rank]))
        R.stop(Gap::Kind::Synchronisation, Step);
      else if (Step.Does == Operation::WaitParity
                   ? ((Phase ^ Values[Rank]) & 1) == 0
                   : Phase <= Values[Rank])
        Waiting.add(Rank);
    });
  }
  R.Values.Work += Who.count();
  return Waiting;
}

/// Whether anything depends on the result of a test. If not, it may as well
/// have failed.
bool Barriers::isHeeded(Term Result) {
  const auto [Known, IsNew] =
      Heeded.try_emplace(Result, R.Kernel.needs(Result, /*WithValues=*/true));
  if (!IsNew || Known->second)
    return Known->second;
  std::vector<Term> Roots = R.Kernel.Places;
  for (const Access *A : R.Kernel.Accesses)
    Roots.push_back(A->Value);
  for (const Barrier *Wait : R.Kernel.Code.Events.of<Barrier>())
    Roots.push_back(Wait->Vote);
  for (const Loop *L : R.Kernel.Code.Events.of<Loop>())
    for (const Recurrence *Flow : L->Variables)
      llvm::append_values(Roots, Flow->Initial, Flow->Next);
  bool Found = false;
  walk(Roots, [&](Term T) {
    Found |= T == Result;
    return !Found;
  });
  return Known->second = Found;
}

void Barriers::observePhase(const Mbarrier &Step, const LaneSet &Who) {
  if (Step.Result && !isHeeded(Step.Result))
    return;
  const LaneSet Passed = Step.Result ? Who - awaitingPhase(Step, Who) : Who;
  for (const auto &[Key, Party] : usersOf(Step, Passed))
    if (const auto Known = Mbarriers.find(Key); Known != Mbarriers.end()) {
      // A test that may fail is free to miss a phase.
      if (!Step.Result || R.Kernel.MustSucceed.contains(Step.Result)) {
        checkEarlyWait(Step, Key, Known->second, Party);
        note(Known->second.Waits, Step, Party);
      }
      R.Time.acquire(Party, Known->second.Released, Step.Relaxed);
    }
  if (!Step.Result)
    return;
  Column Results = Column::of(0);
  R.Values.merge(Results, Column::of(1), Passed);
  R.Values.bind(Step.Result, Results);
}

} // namespace cudatidy
