#include "execution/Replay.h"

#include "logic/Invariant.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

namespace cudatidy {
namespace {

/// Two rounds show what one leaves for the next.
constexpr int64_t LeastRounds = 2;
/// A loop that data keeps going is stopped after this many.
constexpr int64_t DataRounds = 4;
constexpr int64_t MostRounds = 1024;
/// The work up to which a loop is run in full, by what full runs are good for.
constexpr int64_t PlainAllowance = 20'000;
constexpr int64_t FillingAllowance = 400'000;
constexpr int64_t IrregularAllowance = 600'000;
constexpr int64_t FarthestRound = int64_t{1} << 40;

bool selectsOne(Term Condition) {
  const Term Test = Condition.is(Op::Not) ? Condition[0] : Condition;
  return Test.is(Op::Equals) || Test.is(Op::Load) || isFloatEquality(Test);
}

/// Whether \p Condition looks at what is loaded, and compares it with no index.
bool testsOnlyData(Term Condition) {
  bool Only = true;
  walk(Condition, [&](Term T) {
    const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
    if (T.is(Op::Load) || (Flow && Flow->Inexact))
      return false;
    Only &= !(T.symbol() && T.has(Varying)) && !T.is(Op::AtomicResult) &&
            !T.is(Op::Untracked);
    return Only && T.has(Varying);
  });
  return Only;
}

} // namespace

/// Runs the first rounds of a loop, and then its last ones.
class Replay::LoopRun {
public:
  LoopRun(Replay &R, const Loop &L)
      : R(R), Values(R.Values), L(L), About(R.Kernel.about(L)),
        Depth(L.Iteration.depth()) {
    for (const Recurrence *Flow : L.Variables)
      if (R.Kernel.needs(Flow->Current, R.WithValues) ||
          R.Kernel.needs(Flow->Final, R.WithValues))
        Variables.push_back(
            {Flow, Flow->Initial ? Values[Flow->Initial] : Column::of(0)});
  }

  void run(const Activity &Entry) {
    for (Variable &V : Variables)
      V.Last = V.Now;
    const Activity Outer = std::exchange(R.Scope, Entry);
    if (Entry.Possible.any() && (L.End > L.Index + 1 || hasResults()))
      R.World.Abstract ? coveringRounds() : rounds();
    Values.enterRound(Depth);
    for (Variable &V : Variables) {
      V.Last.FromData |= DataEndsIt;
      if (V.Flow->Final)
        Values.bind(V.Flow->Final, V.Last);
    }
    R.Scope = Outer;
    Values.Running = Outer.Possible;
  }

private:
  struct Variable {
    const Recurrence *Flow;
    Column Now, Last;
  };

  [[nodiscard]] bool isWanted(const Variable &V) const {
    return R.Kernel.needs(V.Flow->Final, R.WithValues);
  }
  [[nodiscard]] bool hasResults() const {
    return llvm::any_of(Variables,
                        [&](const Variable &V) { return isWanted(V); });
  }

  [[nodiscard]] bool hasExactResults() const {
    return llvm::any_of(Variables, [&](const Variable &V) {
      return isWanted(V) && !V.Flow->Inexact;
    });
  }

  void enter() {
    Values.enterRound(Depth);
    Values.Running = R.Scope.Possible;
    R.RoundStarts.resize(Depth, R.Clock);
    R.RoundStarts.push_back(++R.Clock);
    Values.bind(L.Iteration, Column::of(Round));
    for (const Variable &V : Variables)
      if (V.Flow->Current)
        Values.bind(V.Flow->Current, V.Now);
  }

  void leave(const LaneSet &Leaving, const LaneSet &Unsure) {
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
  bool continuesAfter(int64_t Number) {
    Values.enterRound(Depth);
    Values.bind(L.Iteration, Column::of(Number));
    for (const Recurrence *Flow : About.Counters)
      Values.bind(Flow->Current, Values[Flow->Closed]);
    return R.activityOf(L.Continues).Sure == R.Scope.Possible;
  }

  /// The last round that all running threads finish, if the loop ever ends.
  std::optional<int64_t> lastRound() {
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

  void jumpTo(int64_t Number) {
    R.missAll(L);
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

  bool affords(bool Enough) {
    if (!Enough && !About.IsIdle)
      R.CutShort.insert(&L);
    return Enough;
  }

  /// Says whether to run another round, and may skip ahead to a later one.
  bool plan(int64_t Spent) {
    if (About.IsIdle && !hasExactResults())
      return false;
    if (Round < LeastRounds)
      return true;
    if (DataEndsIt || R.Scope.Sure != R.Scope.Possible)
      return Round < DataRounds;
    if (!About.IsCounted)
      return Round < DataRounds ||
             affords(Round < MostRounds * R.Scale &&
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
    if (*Last > Round && (*Last - Round) * (Spent / Ran) > Allowance)
      jumpTo(*Last);
    return true;
  }

  void rounds() {
    const int64_t Start = Values.Work;
    while (true) {
      enter();
      R.runEvents(L.Index + 1, L.End);
      Activity Next = R.activityOf(L.Continues);
      DataEndsIt |= Next.ByData && endsByData();
      Next.BoundedByData |= DataEndsIt;
      if (DataEndsIt)
        Next.ForSomeData = {};
      const LaneSet Running = R.Scope.Possible;
      leave(Running - Next.Possible, Running - R.Scope.Sure);
      if (!Next.Possible.any())
        break;
      // Should the loop be cut here, this is what it leaves.
      advance(Next);
      ++Round;
      ++Ran;
      if (Values.Work > R.Budget || !plan(Values.Work - Start)) {
        cut();
        return;
      }
    }
    if (DataEndsIt)
      R.missAll(L);
  }

  /// Runs the loop in full if its count is known and its rounds differ.
  /// Otherwise two rounds in which nothing is known of its variables stand for
  /// the rest.
  void coveringRounds() {
    for (bool Known = true; Known;) {
      enter();
      R.runEvents(L.Index + 1, L.End);
      const Activity Next = R.activityOf(L.Continues);
      Known = llvm::all_of(conjuncts(relativeTo(L.Continues, L.Guard)),
                           [&](Term Part) {
                             const auto [Holds, MayHold] = Values.truth(Part);
                             return !((MayHold - Holds) & Next.Possible).any();
                           });
      leave(R.Scope.Possible - Next.Possible, {});
      if (!Next.Possible.any())
        return;
      advance(Next);
      Known &= ++Round < MostRounds && About.MovesInShared &&
               Values.Work <= R.Budget;
    }
    Round = NoValue;
    for (Variable &V : Variables)
      V.Now = V.Last = {};
    for (int64_t Count = 0; Count < LeastRounds; ++Count) {
      enter();
      R.runEvents(L.Index + 1, L.End);
    }
  }

  bool endsByData() {
    return llvm::any_of(conjuncts(relativeTo(L.Continues, L.Guard)),
                        [&](Term Part) { return Values[Part].FromData; });
  }

  void advance(const Activity &Next) {
    for (Variable &V : Variables)
      if (V.Flow->Next)
        V.Now = Values[V.Flow->Next];
    R.Scope = Next;
  }

  /// Data could have ended the loop here. Otherwise its results are not known.
  void cut() {
    R.missAll(L);
    for (Variable &V : Variables) {
      const bool Plausible =
          DataEndsIt || !V.Flow->Current || V.Flow->Inexact || V.Now.FromData;
      if (SomeLeft)
        Values.merge(V.Last, Plausible ? V.Now : Column(), R.Scope.Possible);
      else
        V.Last = Plausible ? V.Now : Column();
      if (V.Flow->Current)
        Values.merge(V.Last,
                     R.Scope.Sure == R.Scope.Possible ? V.Last : Column(),
                     R.Scope.Possible - R.Scope.Sure);
    }
  }

  Replay &R;
  Lanes &Values;
  const Loop &L;
  const LoopNest::LoopFacts &About;
  unsigned Depth;
  llvm::SmallVector<Variable, 4> Variables;
  int64_t Round = 0;
  int64_t Ran = 0;
  int64_t Horizon = 0; ///< Up to this round, no thought is needed.
  unsigned Searches = 0;
  bool DataEndsIt = false;
  bool SomeLeft = false;
};

Replay::Replay(const LoopNest &Kernel, const Scenario &World, bool WithValues,
               int64_t Budget, int64_t Scale)
    : Kernel(Kernel), World(World), WithValues(WithValues),
      Values(Kernel.Code, World, Kernel.SharedLoads),
      Reached(Kernel.Code.Events.size()), Budget(Budget), Scale(Scale) {}

LaneSet Replay::whereDataCanMake(Term Condition, bool Wanted, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  const LaneSet All = LaneSet::below(Values.count());
  if (Condition.is(Op::Not))
    return whereDataCanMake(Condition[0], !Wanted, Depth);
  if (!Values[Condition].FromData) {
    const auto [Holds, MayHold] = Values.truth(Condition);
    return Wanted ? Holds : All - MayHold;
  }
  if (!Condition.is(Op::And) || Depth == Deepest) {
    const auto [Known, IsNew] = TestsOnlyData.try_emplace(Condition);
    if (IsNew)
      Known->second = testsOnlyData(Condition);
    return Known->second ? All : LaneSet();
  }
  LaneSet Result = Wanted ? All : LaneSet();
  for (const Term Part : Condition.operands()) {
    const LaneSet Own = whereDataCanMake(Part, Wanted, Depth + 1);
    Result = Wanted ? Result & Own : Result | Own;
  }
  return Result;
}

Activity Replay::activityOf(Term Guard) {
  Activity Result = Scope;
  unsigned Tests = 0;
  for (const Term Part : Guard.is(Op::And) ? Guard.operands() : Guard) {
    const auto [Holds, MayHold] = Values.truth(Part);
    const Column &Test = Values[Part];
    if (!Test.FromData && !(Scope.Possible & MayHold).any())
      return {.ByData = Scope.ByData};
    Result.Sure = Result.Sure & Holds;
    Result.Possible = Result.Possible & MayHold;
    if (!Test.FromData) {
      Result.ForSomeData = Result.ForSomeData & Holds;
      continue;
    }
    if (Result.ForSomeData.any())
      Result.ForSomeData = Result.ForSomeData & whereDataCanMake(Part, true);
    Result.ByData = true;
    Result.BoundedByData |= !Test.isUniform() || Part.has(OnDeviceLoop);
    // Two tests may pick the one place where sorted data crosses a value.
    Tests += !Test.isUniform() && Part.depth() == Guard.depth() ? 1 : 0;
    Result.SelectedByData |= selectsOne(Part) || Tests > 1;
  }
  return Result;
}

void Replay::missAll(const Loop &L) {
  for (const Event *E : Kernel.about(L).Effects)
    for (Monitor *M : Monitors)
      M->miss(*E);
}

void Replay::runEvents(unsigned Begin, unsigned End) {
  Term Guard;
  Activity Who;
  for (unsigned I = Begin; I < End && Values.Work <= Budget; ++I) {
    const Event &E = Kernel.Code.Events[I];
    if (std::exchange(Guard, E.Guard) != E.Guard)
      Who = activityOf(Guard);
    if (Who.Sure.any())
      Reached[I] = true;
    if (const auto *L = llvm::dyn_cast<Loop>(&E)) {
      invariant(L->End > I && L->End <= End, "loops nest");
      if (Who.ByData && !Who.Possible.any())
        missAll(*L);
      LoopRun(*this, *L).run(Who);
      I = L->End - 1;
      continue;
    }
    for (Monitor *M : Monitors) {
      if (Who.Possible.any())
        M->see(E, Who);
      else if (const auto *A =
                   Who.ByData ? llvm::dyn_cast<Access>(&E) : nullptr)
        M->seeWithOtherData(*A, Who);
    }
    if (llvm::isa<Exit>(E))
      Exited = Exited | Who.Possible;
  }
}

bool Replay::run(const Triple &Index, llvm::ArrayRef<Monitor *> Watching) {
  Block = Index;
  Monitors = Watching;
  Values.enterBlock(Index);
  Scope = {.Sure = Values.Running,
           .Possible = Values.Running,
           .ForSomeData = Values.Running};
  Exited = {};
  for (Monitor *M : Monitors)
    M->startBlock();
  runEvents(0, Kernel.Code.Events.size());
  return Values.Work <= Budget;
}

} // namespace cudatidy
