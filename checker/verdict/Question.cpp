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

/// Amounts that are compared do not avoid a fault by all being empty.
bool isAvoidable(const HostRun &Run, Term Reached, Term Fault,
                 llvm::ArrayRef<Term> Subjects) {
  if (Fault.isTrue())
    return false;
  TermPool &Pool = Fault.pool();
  const Term Ideal = idealised(Fault);
  Term Matters = Pool.truth(Subjects.size() == 1);
  for (const Term Subject : Subjects)
    Matters = either(Matters, less(Pool.constant(0), idealised(Subject)));
  return !Run.Logic.isImpossible(
      allOf(Pool, {negation(Ideal), idealised(bearingOn(Reached, Fault)),
                   ordinary(Ideal), Matters}));
}

/// The ways in which the code chooses \p Subjects, or one for them all if each
/// has the fault.
std::vector<Case> casesToJudge(const HostRun &Run, Term Reached,
                               llvm::ArrayRef<Term> Subjects, Term Fault) {
  std::vector<Case> Cases = casesOf(Subjects, MostCases, Subjects.size());
  const bool IsCommon = Cases.size() > 1 && !Fault.has(Varying) &&
                        isUsual(Fault, Fault.pool().truth(true)) &&
                        !isAvoidable(Run, Reached, Fault, Subjects);
  return IsCommon ? casesOf(Subjects, 1) : Cases;
}

/// Whether stated ranges alone bring \p Fault about. Several sizes may be kept
/// in step, so they must do so at their highest.
bool isInStatedRanges(Term Fault) {
  const std::vector<Term> Sizes = statedSizesOf(Fault);
  Assignment Highest;
  for (const Term Size : Sizes)
    Highest.set(Size, Size.range().High);
  return Sizes.size() == 1 || (!Sizes.empty() && Highest.satisfies(Fault));
}

/// Lowers the sizes in \p Fault as far as \p Goal allows: all alike if that
/// works, since a square is how soon a product breaks.
void makeSmallest(Assignment &Values, Term Goal, Term Fault) {
  constexpr int64_t Largest = int64_t{1} << 32;
  const std::vector<Term> Unknowns = unknownsOf(Fault);
  for (int64_t Side = LeastSize; Side <= Largest && Unknowns.size() > 1;
       Side *= 2) {
    Assignment Alike = Values;
    for (const Term Size : llvm::make_filter_range(Unknowns, isSize))
      Alike.set(Size, Size.range().clamp(Side));
    if (Alike.satisfies(Goal)) {
      Values = std::move(Alike);
      break;
    }
  }
  shrink(Values, Goal, Unknowns);
}

/// None if even the smallest sizes need a buffer that no GPU holds.
std::optional<Assignment> smallestOnGpu(const HostRun &Run, Assignment Values,
                                        Term Goal, Term Fault) {
  makeSmallest(Values, Goal, Fault);
  return fitsSomeGpu(Run, Values) ? std::optional(std::move(Values))
                                  : std::nullopt;
}

} // namespace

std::optional<Witness> findWitness(const HostRun &Run, Term Reached,
                                   llvm::ArrayRef<Term> Subjects,
                                   FaultCondition IsFault,
                                   const Launch *Sized) {
  const Term Whole = IsFault(Subjects);
  if (Whole.isFalse())
    return std::nullopt;
  std::optional<Witness> Best;
  unsigned Sound = 0;
  for (const Case &C : casesToJudge(Run, Reached, Subjects, Whole)) {
    const Term Choices = assuming(C.Condition, Reached);
    const Term Fault = IsFault(C.Values);
    if (Choices.isFalse() ||
        (Best && Best->sure() != Certainty::Possible && Sound > 0))
      continue;
    const bool Stated = isInStatedRanges(Fault);
    const bool Grows = Stated || (Sized && !dataSizesOf(Fault, *Sized).empty());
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
    const bool Avoidable = !Certain || isAvoidable(Run, Here, Fault, C.Values);
    const bool Firm = Certain && (!Avoidable || Grows);
    if (Values && Avoidable)
      Values = smallestOnGpu(Run, std::move(*Values), Goal, Fault);
    Sound += Avoidable ? 1 : 0;
    if (!Values || (Best && (!Firm || Best->sure() != Certainty::Possible)))
      continue;
    Best = {.Values = *Values, .Case = Choices};
    const Assumption Provided =
        Stated ? Assumption::StatedSize : Assumption::DataSize;
    Best->assume(Firm ? Provided : Assumption::UnluckySize, Avoidable);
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
  Witness Found = {*Values, Choices};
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
