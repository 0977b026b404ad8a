#include "execution/LoopRun.h"

#include "execution/Replay.h"

namespace cudatidy {
namespace {

/// Two rounds show what one leaves for the next.
constexpr int64_t LeastRounds = 2;
/// Twice round a ring of four stages, and one more.
constexpr int64_t PipelineRounds = 9;
/// A loop that data keeps going is stopped after this many.
constexpr int64_t DataRounds = 4;
constexpr int64_t MostRounds = 1024;
/// The work up to which a loop is run in full, by what full runs are good for.
constexpr int64_t PlainAllowance = 20'000;
constexpr int64_t FillingAllowance = 400'000;
constexpr int64_t IrregularAllowance = 600'000;
constexpr int64_t FarthestRound = int64_t{1} << 40;

} // namespace

LoopRun::LoopRun(Replay &R, const Loop &L)
    : R(R), Values(R.Values), L(L), About(R.Kernel.about(L)),
      Depth(L.Iteration.depth()) {
  for (const Recurrence *Flow : L.Variables)
    if (R.Kernel.needs(Flow->Current, R.WithValues) ||
        R.Kernel.needs(Flow->Final, R.WithValues))
      Variables.push_back(
          {Flow, Flow->Initial ? Values[Flow->Initial] : Column::of(0)});
}

bool LoopRun::start(const Activity &Entry) {
  for (Variable &V : Variables)
    V.Last = V.Now;
  Outer = std::exchange(R.Now.Scope, Entry);
  FirstWork = Values.Work;
  const bool Runs =
      Entry.Possible.any() && (L.End > L.Index + 1 || hasResults());
  Runs ? enter() : finish();
  return Runs;
}

bool LoopRun::repeat() {
  const bool Runs = R.World.Abstract ? goesOnCovering() : goesOn();
  Runs ? enter() : finish();
  return Runs;
}

void LoopRun::finish() {
  Values.enterRound(Depth);
  for (Variable &V : Variables) {
    V.Last.FromData |= DataEndsIt;
    if (V.Flow->Final)
      Values.bind(V.Flow->Final, V.Last);
  }
  R.Now.Scope = Outer;
  Values.Running = Outer.Possible;
}

bool LoopRun::isWanted(const Variable &V) const {
  return R.Kernel.needs(V.Flow->Final, R.WithValues);
}
bool LoopRun::hasResults() const {
  return llvm::any_of(Variables,
                      [&](const Variable &V) { return isWanted(V); });
}

bool LoopRun::hasExactResults() const {
  return llvm::any_of(Variables, [&](const Variable &V) {
    return isWanted(V) && !V.Flow->Inexact;
  });
}

void LoopRun::enter() {
  Values.enterRound(Depth);
  Values.Running = R.Now.Scope.Possible;
  R.Now.RoundStarts.resize(Depth, R.Clock);
  R.Now.RoundStarts.push_back(++R.Clock);
  Values.bind(L.Iteration, Column::of(Round));
  for (const Variable &V : Variables)
    if (V.Flow->Current)
      Values.bind(V.Flow->Current, V.Now);
}

void LoopRun::leave(const LaneSet &Leaving, const LaneSet &Unsure) {
  for (Variable &V : Variables) {
    if (!isWanted(V))
      continue;
    if (Leaving.any() && !SomeLeft)
      V.Last = Values[V.Flow->AtExit];
    else if (Leaving.any())
      Values.merge(V.Last, Values[V.Flow->AtExit], Leaving);
    if (Unsure.any() && V.Flow->Current)
      Values.merge(V.Last, {}, Unsure);
  }
  SomeLeft |= Leaving.any();
}

/// Whether every running thread goes on after round \p Number.
bool LoopRun::continuesAfter(int64_t Number) {
  Values.enterRound(Depth);
  Values.bind(L.Iteration, Column::of(Number));
  for (const Recurrence *Flow : About.Counters)
    Values.bind(Flow->Current, Values[Flow->Closed]);
  return R.activityOf(L.Continues).Sure == R.Now.Scope.Possible;
}

/// The last round that all running threads finish, if the loop ever ends.
std::optional<int64_t> LoopRun::lastRound() {
  int64_t &Guess = R.LastRounds[&L];
  if (Guess >= Round && continuesAfter(Guess) && !continuesAfter(Guess + 1))
    return Guess;
  int64_t Low = Round - 1;
  int64_t High = Round;
  for (; continuesAfter(High); High *= 4) {
    if (High > FarthestRound)
      return std::nullopt;
    Low = High;
  }
  while (High - Low > 1) {
    const int64_t Middle = Low + ((High - Low) / 2);
    (continuesAfter(Middle) ? Low : High) = Middle;
  }
  return Guess = Low;
}

/// Steps the variables, with no events, so that a ring's stage stays known.
void LoopRun::stepTo(int64_t Number) {
  const bool NeedsInnerLoops = llvm::any_of(Variables, [&](const Variable &V) {
    return V.Flow->Next && !V.Flow->Inexact && V.Flow->Next.depth() > Depth;
  });
  for (; Round < Number && Number < 4 * MostRounds && !NeedsInnerLoops;
       ++Round) {
    enter();
    advance(R.Now.Scope);
  }
}

void LoopRun::jumpTo(int64_t Number) {
  R.missAll(L);
  if (About.IsPipelined)
    stepTo(Number);
  if (Round == Number)
    return;
  Round = Number;
  Values.enterRound(Depth);
  Values.bind(L.Iteration, Column::of(Round));
  for (Variable &V : Variables) {
    if (V.Flow->Closed)
      V.Now = Values[V.Flow->Closed];
    else if (!V.Flow->Inexact && !V.Now.FromData)
      V.Now = {};
  }
}

bool LoopRun::affords(bool Enough) {
  if (!Enough && !About.IsIdle)
    R.Stops.insert({&L, Gap::Kind::LongLoop});
  return Enough;
}

/// Says whether to run another round, and may skip ahead to a later one.
bool LoopRun::plan(int64_t Spent) {
  if (About.IsIdle && !hasExactResults())
    return false;
  if (About.Synchronises) {
    if (R.Now.Scope.Sure != R.Now.Scope.Possible ||
        (DataEndsIt && Round >= PipelineRounds))
      R.stop(Gap::Kind::Synchronisation, L);
    return true;
  }
  const int64_t Margin = About.IsPipelined ? PipelineRounds : LeastRounds;
  if (Round < LeastRounds || (Round < Margin && !DataEndsIt))
    return true;
  if (DataEndsIt || R.Now.Scope.Sure != R.Now.Scope.Possible)
    return Round < DataRounds;
  if (!About.IsCounted)
    return Round < DataRounds || affords(Round < MostRounds * R.Scale &&
                                         Spent < IrregularAllowance * R.Scale);
  const int64_t Allowance =
      (About.FillsShared ? FillingAllowance : PlainAllowance) * R.Scale;
  if (Round <= Horizon)
    return true;
  if (!affords(Searches++ <= 2 || Spent <= Allowance))
    return false;
  const std::optional<int64_t> Last = lastRound();
  if (!Last) {
    R.Endless.insert(&L);
    return false;
  }
  Horizon = *Last + 2;
  const int64_t Resumed = *Last - (Margin - LeastRounds);
  if (Resumed > Round && (*Last - Round) * (Spent / Ran) > Allowance)
    jumpTo(Resumed);
  return true;
}

bool LoopRun::goesOn() {
  Activity Next = R.activityOf(L.Continues);
  DataEndsIt |= Next.ByData && endsByData();
  Next.BoundedByData |= DataEndsIt;
  R.SteeredByData |= DataEndsIt && About.Synchronises;
  if (DataEndsIt)
    Next.ForSomeData = {};
  const LaneSet Running = R.Now.Scope.Possible;
  leave(Running - Next.Possible, Running - R.Now.Scope.Sure);
  if (!Next.Possible.any()) {
    if (DataEndsIt)
      R.missAll(L);
    return false;
  }
  // Should the loop be cut here, this is what it leaves.
  advance(Next);
  ++Round;
  ++Ran;
  if (plan(Values.Work - FirstWork))
    return true;
  cut();
  return false;
}

/// Runs the loop in full if its count is known and its rounds differ. Otherwise
/// two rounds in which nothing is known of its variables stand for the rest.
bool LoopRun::goesOnCovering() {
  if (Round == NoValue)
    return ++Ran < LeastRounds;
  const Activity Next = R.activityOf(L.Continues);
  const bool Known =
      llvm::all_of(conjuncts(relativeTo(L.Continues, L.Guard)), [&](Term Part) {
        const auto [Holds, MayHold] = Values.truth(Part);
        return !((MayHold - Holds) & Next.Possible).any();
      });
  leave(R.Now.Scope.Possible - Next.Possible, {});
  if (!Next.Possible.any())
    return false;
  advance(Next);
  if (++Round < MostRounds && Known && About.MovesInShared)
    return true;
  Round = NoValue;
  for (Variable &V : Variables)
    V.Now = V.Last = {};
  return true;
}

bool LoopRun::endsByData() {
  return llvm::any_of(conjuncts(relativeTo(L.Continues, L.Guard)),
                      [&](Term Part) { return Values[Part].FromData; });
}

void LoopRun::advance(const Activity &Next) {
  for (Variable &V : Variables)
    if (V.Flow->Next)
      V.Now = Values[V.Flow->Next];
  R.Now.Scope = Next;
}

/// Data could have ended the loop here. Otherwise its results are not known.
void LoopRun::cut() {
  R.missAll(L);
  for (Variable &V : Variables) {
    const bool Plausible =
        DataEndsIt || !V.Flow->Current || V.Flow->Inexact || V.Now.FromData;
    if (SomeLeft)
      Values.merge(V.Last, Plausible ? V.Now : Column(), R.Now.Scope.Possible);
    else
      V.Last = Plausible ? V.Now : Column();
    if (V.Flow->Current)
      Values.merge(V.Last,
                   R.Now.Scope.Sure == R.Now.Scope.Possible ? V.Last : Column(),
                   R.Now.Scope.Possible - R.Now.Scope.Sure);
  }
}

} // namespace cudatidy
