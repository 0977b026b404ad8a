#include "verdict/Question.h"
#include "verdict/Sizes.h"

#include "logic/Rewrite.h"
#include "trace/HostRun.h"

namespace cudatidy {
namespace {

constexpr unsigned MostCases = 16;
/// Below this, rounding and padding hide mistakes that any real size shows.
constexpr int64_t LeastSize = 2;

/// That the sizes in \p Subject, and their products, are ordinary ones.
Term ordinary(Term Subject) {
  TermPool &Pool = Subject.pool();
  llvm::SmallVector<Term, 8> Parts;
  walk(Subject, [&](Term T) {
    if (isSize(T) || (T.is(Op::Product) && llvm::all_of(T.operands(), isSize)))
      Parts.push_back(lessOrEqual(Pool.constant(LeastSize), T));
    return true;
  });
  return allOf(Pool, Parts);
}

/// A quick test that a fault which cannot be avoided must pass.
bool isUsual(Term Fault, Term Choices) {
  for (const int64_t Size : {Assignment::OrdinarySize, int64_t{64}}) {
    Assignment Values;
    for (const Term Unknown : unknownsOf(Fault))
      Values.set(Unknown, Unknown.range().clamp(Size));
    if (!Values.satisfies(Fault) &&
        (!adjust(Values, Choices) || !Values.satisfies(Fault)))
      return false;
  }
  return true;
}

bool isAvoidable(const HostRun &Run, Term Reached, Term Fault) {
  if (Fault.isTrue())
    return false;
  const Term Ideal = idealised(Fault);
  const Term Avoided =
      both(negation(Ideal), idealised(bearingOn(Reached, Fault)));
  return !Run.Logic.isImpossible(both(Avoided, ordinary(Ideal)));
}

} // namespace

std::optional<Witness> findWitness(const HostRun &Run, Term Reached,
                                   llvm::ArrayRef<Term> Subjects,
                                   FaultCondition IsFault,
                                   const Launch *Sized) {
  if (IsFault(Subjects).isFalse())
    return std::nullopt;
  std::optional<Witness> Best;
  unsigned Sound = 0;
  for (const Case &C : casesOf(Subjects, MostCases, Subjects.size())) {
    const Term Choices = assuming(C.Condition, Reached);
    const Term Fault = IsFault(C.Values);
    if (Choices.isFalse() ||
        (Best && Best->Sure != Certainty::Possible && Sound > 0))
      continue;
    const bool Grows = Sized && !dataSizesOf(Fault, *Sized).empty();
    if (Fault.isFalse() || Fault.has(Varying) ||
        (!Run.WantsPossible && !Grows && !isUsual(Fault, Choices))) {
      ++Sound;
      continue;
    }
    const Term Here = both(bearingOn(Reached, {Choices, Fault}), Choices);
    const Term Goal = allOf(Fault.pool(), {Here, Fault, ordinary(Fault)});
    std::optional<Assignment> Values =
        Run.Logic.satisfy(Goal, {}, /*Thorough=*/Fault.isTrue());
    const bool Certain = Values && !hasUnfollowedResult(Choices);
    const bool Avoidable = !Certain || isAvoidable(Run, Here, Fault);
    const bool Firm = Certain && (!Avoidable || Grows);
    if (Values && Avoidable)
      shrink(*Values, Goal, unknownsOf(Fault));
    Sound += Avoidable ? 1 : 0;
    if (!Values || (Best && (!Firm || Best->Sure != Certainty::Possible)))
      continue;
    Best = {.Values = *Values, .Case = Choices};
    Best->assume(Firm ? Assumption::DataSize : Assumption::UnluckySize,
                 Avoidable);
  }
  if (Best && Run.Logic.isImpossible(Reached))
    return std::nullopt;
  if (Best)
    Best->assume(Assumption::HostChoice, Sound > 0);
  return Best;
}

std::optional<Witness> findPath(const HostRun &Run, const Event &E, Term Also) {
  const Term Reached = E.condition();
  const Term Choices =
      Also ? assuming(Also, Reached) : E.Guard.pool().truth(true);
  if (Choices.isFalse() || Choices.has(Varying))
    return std::nullopt;
  std::optional<Assignment> Values =
      Run.Logic.satisfy(both(bearingOn(Reached, Choices), Choices));
  if (!Values || Run.Logic.isImpossible(Reached))
    return std::nullopt;
  Witness Found = {*Values, Certainty::Always, Choices};
  if (Choices.isTrue() ||
      Run.Logic.implies(bearingOn(Reached, Choices), Choices))
    return Found;
  const bool Alone =
      unknownsOf({Choices, assuming(E.Guard, Also)}).size() == 1 &&
      !mentions(Choices, Role::Iteration) && !hasUnfollowedResult(Choices);
  Found.assume(Alone ? Assumption::HostChoice : Assumption::UnrelatedUnknowns);
  return Found;
}

} // namespace cudatidy
