// Which threads of a cursor a guard lets through.
#include "execution/Replay.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

namespace cudatidy {
namespace {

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
  Activity Result = Now.Scope;
  unsigned Tests = 0;
  for (const Term Part : Guard.is(Op::And) ? Guard.operands() : Guard) {
    if (const std::optional<bool> Signalled =
            World.Abstract ? std::nullopt : Kernel.Signalling.outcomeOf(Part)) {
      if (!*Signalled)
        return {.ByData = true};
      Result.ByData = Result.BoundedByData = Result.SelectedByData = true;
      Result.ForSomeData = {};
      continue;
    }
    const auto [Holds, MayHold] = Values.truth(Part);
    const Column &Test = Values[Part];
    if (!Test.FromData && !(Now.Scope.Possible & MayHold).any())
      return {.ByData = Now.Scope.ByData};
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

} // namespace cudatidy
