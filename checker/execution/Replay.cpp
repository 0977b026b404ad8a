#include "execution/Replay.h"

#include "logic/Invariant.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// The work after which a block whose loops cannot skip rounds is stopped.
constexpr int64_t BlockAllowance = 50'000'000;

void restrictTo(Activity &Who, const LaneSet &Kept) {
  Who.Sure = Who.Sure & Kept;
  Who.Possible = Who.Possible & Kept;
  Who.ForSomeData = Who.ForSomeData & Kept;
}

} // namespace

Cursor Cursor::fork() const {
  return {Values.fork(), Member, Threads,     Scope,
          Next,          Loops,  RoundStarts, Arrived};
}

void Cursor::keepOnly(const LaneSet &Kept) {
  Threads = Threads & Kept;
  Values.Running = Values.Running & Kept;
  restrictTo(Scope, Kept);
  if (Arrived)
    restrictTo(*Arrived, Kept);
  for (LoopRun &Open : Loops)
    restrictTo(Open.Outer, Kept);
}

Replay::Replay(const LoopNest &Kernel, const Scenario &World, bool WithValues,
               int64_t Budget, int64_t Scale)
    : Kernel(Kernel), World(World), WithValues(WithValues), Scale(Scale),
      Now{Lanes(Kernel.Code, World, Kernel.SharedLoads)},
      Reached(Kernel.Code.Events.size()), Budget(Budget) {}

Triple Replay::clusterOf(const LoopNest &Kernel) {
  constexpr int64_t LargestCluster = 16;
  const Extents &Known = Kernel.Code.ClusterDim;
  if (!Kernel.SpansCluster || !Known[0] ||
      (Known[0] * Known[1] * Known[2]).value() > LargestCluster)
    return {1, 1, 1};
  return {Known[0].value(), Known[1].value(), Known[2].value()};
}

int64_t Replay::memberOf(Term Peer, unsigned Rank) {
  if (!Peer)
    return Now.Member;
  const Column &Ranks = Values[Peer];
  if (Ranks.FromData || isHole(Ranks[Rank]) || Ranks[Rank] >= members())
    return -1;
  return Ranks[Rank] == -1 ? Now.Member : Ranks[Rank];
}

void Replay::missAll(const Loop &L) {
  for (Monitor *M : Monitors)
    M->skipRounds(L);
  for (const Event *E : Kernel.about(L).Effects) {
    Time.miss(*E);
    for (Monitor *M : Monitors)
      M->miss(*E);
  }
}

void Replay::report(const Incident &Seen) {
  if (std::exchange(Stopped, Stopped || Seen.endsRun()))
    return;
  for (Monitor *M : Monitors)
    M->notice(Seen);
}

void Replay::stop(Gap::Kind Why, const Event &At) {
  if (!std::exchange(Stopped, true))
    Stops.insert({&At, Why});
}

void Replay::abandon(const Event &At, const LaneSet &Who) {
  if (!Stopped)
    show(At, {.Sure = Who, .Possible = Who});
  stop(Gap::Kind::Synchronisation, At);
}

void Replay::leave(const LaneSet &Threads) {
  if (Kernel.IsConcurrent)
    Time.noteExit(Threads - Exited[Now.Member]);
  Exited[Now.Member] = Exited[Now.Member] | Threads;
  if (Kernel.IsConcurrent)
    Waits.excuseExited();
}

void Replay::show(const Event &E, const Activity &Who) {
  if (!Who.Possible.any()) {
    if (const auto *A =
            Who.ByData && !SplitsWarps ? dyn_cast<Access>(&E) : nullptr)
      for (Monitor *M : Monitors)
        M->seeWithOtherData(*A, Who);
    return;
  }
  Time.see(E, Who);
  if (!SplitsWarps)
    for (Monitor *M : Monitors)
      M->see(E, Who);
  if (llvm::isa<Exit>(E))
    leave(Who.Possible);
}

/// Says whether the cursor gets past \p E. If only some warps do, they go on as
/// a cursor of their own.
bool Replay::synchronise(const Event &E, const Activity &Who) {
  SteeredByData |= Who.ByData;
  if (!Who.Possible.any())
    return true;
  if (!Now.Arrived) {
    if (!Waits.arrive(E, Who))
      return !Stopped;
    Now.Arrived = Who;
  }
  LaneSet Blocked = Waits.blockedAmong(E, Who);
  if (!Blocked.any()) {
    Waits.pass(E, Who);
    Now.Arrived.reset();
    return true;
  }
  letOthersGo(Blocked);
  return false;
}

/// The warps with no thread in \p Held go on as a cursor of their own.
void Replay::letOthersGo(LaneSet Held) {
  for (unsigned Warp = 0; Warp < LaneSet::Warps && !SplitsWarps; ++Warp)
    if (Held.warp(Warp) != 0)
      Held.warp(Warp) = ~0U;
  if (const LaneSet Free = Now.Threads - Held - Exited[Now.Member];
      Free.any()) {
    Parked.push_back(Now.fork());
    Parked.back().keepOnly(Free);
    Now.keepOnly(Held);
  }
}

/// Says whether the cursor has had its turn. One that has lost its waits would
/// otherwise use up the budget before the others could show that.
bool Replay::endRound() {
  constexpr unsigned RoundsInTurn = 16;
  const Loop &L = Now.Loops.back().loop();
  for (Monitor *M : Monitors)
    M->endRound(L, Now.Scope.Possible);
  if (!Now.Loops.back().repeat()) {
    Now.Loops.pop_back();
    return false;
  }
  Now.Next = L.Index + 1;
  if (World.Abstract || !Kernel.about(L).Synchronises ||
      ++Rounds < RoundsInTurn)
    return false;
  letOthersGo((Now.Loops.size() > 1 ? Now.Loops[1].Outer : Now.Scope).Possible);
  return true;
}

bool Replay::enterLoop(const Loop &L, const Activity &Who) {
  invariant(L.End > L.Index && (!L.Inside || L.End <= L.Inside->End),
            "loops nest");
  SteeredByData |= Who.ByData && Kernel.about(L).Synchronises;
  if (Who.ByData && !Who.Possible.any())
    missAll(L);
  for (Monitor *M : Monitors)
    M->startLoop(L);
  if (Now.Loops.emplace_back(*this, L).start(Who))
    return true;
  Now.Loops.pop_back();
  return false;
}

Replay::Progress Replay::resume() {
  const bool Synchronises =
      Kernel.IsConcurrent && (!World.Abstract || World.RunsCursors);
  const Trace &Events = Kernel.Code.Events;
  Term Guard;
  Activity Who;
  Rounds = 0;
  for (Progress Made = Progress::None;; Made = Progress::Some) {
    if (Synchronises && Values.Work > BlockLimit && !Now.Loops.empty())
      stop(Gap::Kind::LongLoop, Now.Loops.front().loop());
    if (Stopped || isOverBudget())
      return Progress::None;
    if (!Now.Loops.empty() && Now.Next == Now.Loops.back().loop().End) {
      if (endRound())
        return Progress::Some;
      Guard = {};
      continue;
    }
    if (Now.Next == Events.size()) {
      leave(Now.Threads);
      return Progress::Done;
    }
    const Event &E = Events[Now.Next];
    if (std::exchange(Guard, E.Guard) != E.Guard)
      Who = activityOf(Guard);
    if (Who.Sure.any())
      Reached[E.Index] = true;
    if (const auto *L = dyn_cast<Loop>(&E)) {
      Now.Next = enterLoop(*L, Who) ? L->Index + 1 : L->End;
      Guard = {};
      continue;
    }
    const bool WasNew = !Now.Arrived;
    const size_t Cursors = Parked.size();
    if (Synchronises && involvesOtherWarps(E) && !synchronise(E, Who))
      return WasNew || Parked.size() != Cursors ? Progress::Some : Made;
    Now.Arrived.reset();
    show(E, Who);
    ++Now.Next;
  }
}

void Replay::switchTo(Cursor &Next) {
  Next.Values.Work = Values.Work;
  std::swap(Now, Next);
}

/// Runs each cursor in turn until it blocks. Says whether they all ended;
/// otherwise the rest are `Now` and those that are parked.
bool Replay::schedule() {
  for (size_t Idle = 0; Idle <= Parked.size() && !Stopped && !isOverBudget();) {
    const Progress Made = resume();
    Idle = Made == Progress::None ? Idle + 1 : 0;
    if (Parked.empty() && Made == Progress::Done)
      return true;
    if (Parked.empty())
      continue;
    switchTo(Parked.front());
    if (Made != Progress::Done)
      Parked.push_back(std::move(Parked.front()));
    Parked.pop_front();
  }
  return false;
}

/// Every cursor is blocked. The wait that is nearest to its end is to blame.
void Replay::diagnose() {
  std::vector<Incident> All;
  for (size_t Left = Parked.size() + 1; Left-- > 0;) {
    invariant(Now.Arrived.has_value(), "a cursor stops only at a wait");
    All.push_back(
        Waits.describeWait(Kernel.Code.Events[Now.Next], *Now.Arrived));
    if (Left > 0)
      switchTo(Parked[Left - 1]);
  }
  Incident Seen = *llvm::min_element(All, [](const auto &A, const auto &B) {
    auto Rank = [](const Incident &I) {
      return std::tuple(I.State.Missing != 0,
                        I.State.Missing == I.State.Expected,
                        !llvm::isa<Mbarrier>(I.At), I.State.Phase);
    };
    return Rank(A) < Rank(B);
  });
  if (const auto Other = llvm::find_if(
          All, [&](const Incident &I) { return I.At != Seen.At; });
      Other != All.end())
    std::tie(Seen.Other, Seen.OtherThread, Seen.OtherBlock) =
        std::tie(Other->At, Other->Thread, Other->Block);
  if (SteeredByData || Kernel.HasUnknownBarrier || Waits.mayHaveDropped())
    stop(Gap::Kind::Synchronisation, *Seen.At);
  else
    report(Seen);
}

void Replay::start(const Triple &Index) {
  const Triple Cluster = World.Abstract ? Triple{1, 1, 1} : clusterOf(Kernel);
  Blocks.clear();
  for (int64_t Rank = 0; Rank < volume(Cluster); ++Rank) {
    Triple &Position = Blocks.emplace_back(coordinatesOf(Rank, Cluster));
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Position[Axis] += Index[Axis] - (Index[Axis] % Cluster[Axis]);
  }
  Exited.assign(members(), {});
  Stopped = SteeredByData = SplitsWarps = false;
  BlockLimit = Values.Work + (BlockAllowance * Scale);
  const LaneSet All = LaneSet::below(Values.count());
  Now = {.Values = std::move(Values),
         .Threads = All,
         .Scope = {.Sure = All, .Possible = All, .ForSomeData = All}};
  Values.enterBlock(Blocks.front());
  Parked.clear();
  for (unsigned Member = 1; Member < members(); ++Member) {
    Parked.push_back(Now.fork());
    Parked.back().Member = Member;
    Parked.back().Values.enterBlock(Blocks[Member]);
  }
  Time.start();
  Waits.start();
}

bool Replay::run(const Triple &Index, llvm::ArrayRef<Monitor *> Watching) {
  Monitors = Watching;
  start(Index);
  for (Monitor *M : Monitors)
    M->startBlock();
  if (schedule()) {
    for (Monitor *M : Monitors)
      M->endBlock();
  } else if (!Stopped && !isOverBudget()) {
    // The lanes of one warp may be waiting for each other.
    const Event &Wait = Kernel.Code.Events[Now.Next];
    SplitsWarps = true;
    if (schedule())
      stop(Gap::Kind::Synchronisation, Wait);
    else if (!Stopped && !isOverBudget())
      diagnose();
  }
  return !isOverBudget();
}

} // namespace cudatidy
