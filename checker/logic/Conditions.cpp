// Builds conditions in a normal form. A comparison sets a sum against a
// constant, and "or" is a negated "and".
#include "logic/Semantics.h"
#include "logic/Term.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace cudatidy {
namespace {

constexpr unsigned MostLiftedChoices = 24;

/// Whether \p T chooses among a few constants.
bool isChoiceOfConstants(Term T, unsigned &Budget) {
  if (!T.is(Op::Select))
    return T.is(Op::Const);
  if (Budget == 0)
    return false;
  --Budget;
  return isChoiceOfConstants(T[1], Budget) && isChoiceOfConstants(T[2], Budget);
}

Term compare(Op Kind, Term Subject, int64_t Bound) {
  TermPool &Pool = Subject.pool();
  const Range Values = Subject.range();
  const Range Accepted = {Kind == Op::Equals ? Bound : Range::Lowest, Bound};
  if (Accepted.contains(Values) || Accepted.meet(Values).isEmpty())
    return Pool.truth(Accepted.contains(Values));
  if (Values == Range::boolean())
    return Bound == 1 ? Subject : negation(Subject);
  unsigned Budget = MostLiftedChoices;
  if (Subject.is(Op::Select) &&
      (isChoiceOfConstants(Subject, Budget) || Bound == 0) &&
      (Subject[1].constant() || Subject[2].constant()))
    return select(Subject[0], compare(Kind, Subject[1], Bound),
                  compare(Kind, Subject[2], Bound));
  return Pool.make(Kind, Subject, Bound);
}

/// `A - B <= 0` or `A - B == 0`, scaled so that equal tests are one term.
Term normalise(Op Kind, Term A, Term B) {
  TermPool &Pool = A.pool();
  if (A.constant() && B.constant())
    return Pool.truth(computeUnary(Kind, A.value(), B.value()) != 0);
  Linear Difference(A);
  Difference.add(B, -1);
  const int64_t Bound = wrappingMultiply(Difference.Constant, -1);
  Difference.Constant = 0;
  if (Difference.Parts.empty())
    return Pool.truth(computeUnary(Kind, 0, Bound) != 0);

  int64_t Scale = 0;
  for (const auto &Part : Difference.Parts)
    Scale = Part.second == Range::Lowest ? 1 : std::gcd(Scale, Part.second);
  const bool Flip = Difference.Parts[0].second < 0;
  for (auto &Part : Difference.Parts)
    Part.second = wrappingMultiply(Part.second / Scale, Flip ? -1 : 1);
  const Term Subject = Difference.build(Pool);

  if (Kind == Op::Equals)
    return Bound % Scale != 0
               ? Pool.truth(false)
               : compare(Kind, Subject,
                         wrappingMultiply(Bound / Scale, Flip ? -1 : 1));
  const int64_t Floor = llvm::divideFloorSigned(Bound, Scale);
  return Flip ? negation(compare(Kind, Subject, ~Floor))
              : compare(Kind, Subject, Floor);
}

bool hasConjunct(Term Known, Term Part) {
  if (!Known.is(Op::And))
    return Known == Part;
  return std::ranges::binary_search(Known.operands(), Part.id(), {}, &Term::id);
}

/// What the conjuncts of \p Known say of the values of \p Subject.
Range boundsOf(Term Subject, Term Known) {
  Range Result = Subject.range();
  for (const Term Part : Known.is(Op::And) ? Known.operands() : Known) {
    const bool Negated = Part.is(Op::Not);
    const Term Test = Negated ? Part[0] : Part;
    if (Test.is(Op::AtMost) && Test[0] == Subject)
      Result = Result.meet(Negated ? Range{Test.value() + 1, Range::Highest}
                                   : Range{Range::Lowest, Test.value()});
    else if (Test.is(Op::Equals) && !Negated && Test[0] == Subject)
      Result = Result.meet(Range::of(Test.value()));
  }
  return Result;
}

/// Nested conditions are shared, so following all of them takes exponential
/// time.
constexpr unsigned DeepestAssumption = 4;

Term assumingWithin(Term Condition, Term Known, unsigned Depth) {
  TermPool &Pool = Condition.pool();
  if (Condition.constant())
    return Condition;
  if (hasConjunct(Known, Condition))
    return Pool.truth(true);
  if (Condition.is(Op::Not))
    return negation(assumingWithin(Condition[0], Known, Depth));
  if (hasConjunct(Known, negation(Condition)))
    return Pool.truth(false);
  if (Condition.is(Op::And) && Depth > 0) {
    llvm::SmallVector<Term, 8> Open;
    for (const Term Part : Condition.operands())
      if (Open.emplace_back(assumingWithin(Part, Known, Depth - 1)).isFalse())
        return Open.back();
    return allOf(Pool, Open);
  }
  if (Condition.is(Op::AtMost) || Condition.is(Op::Equals)) {
    const Range Values = boundsOf(Condition[0], Known);
    const Range Accepted = {Condition.is(Op::Equals) ? Condition.value()
                                                     : Range::Lowest,
                            Condition.value()};
    if (Accepted.meet(Values).isEmpty() || Accepted.contains(Values))
      return Pool.truth(!Accepted.meet(Values).isEmpty());
  }
  return Condition;
}

/// Recognises `a < b ? a : b` and its mirror images.
Term asExtreme(Term Condition, Term Then, Term Else) {
  if (!Condition.is(Op::AtMost) || Then.is(Op::Ratio) || Else.is(Op::Ratio) ||
      (Then.constant() && Else.constant()))
    return {};
  if (Condition == lessOrEqual(Then, Else) || Condition == less(Then, Else))
    return minimum(Then, Else);
  if (Condition == lessOrEqual(Else, Then) || Condition == less(Else, Then))
    return maximum(Then, Else);
  return {};
}

bool isAddress(Term T) {
  return llvm::any_of(T.is(Op::Sum) ? T.operands() : T, [](Term Part) {
    return Part.symbol() && Part.symbol()->Kind == Role::Address;
  });
}

} // namespace

Term lessOrEqual(Term A, Term B) {
  if (A.range().High <= B.range().Low || B.range().High < A.range().Low)
    return A.pool().truth(A.range().High <= B.range().Low);
  return normalise(Op::AtMost, A, B);
}

Term equal(Term A, Term B) { return normalise(Op::Equals, A, B); }

Term lessUnsigned(Term A, Term B) {
  if (A.range().Low >= 0 && B.range().Low >= 0)
    return less(A, B);
  if (A.constant() && B.constant())
    return A.pool().constant(computeBinary(Op::Below, A.value(), B.value()));
  return A == B ? A.pool().truth(false) : A.pool().make(Op::Below, {A, B});
}

Term negation(Term A) {
  if (A.constant())
    return A.pool().truth(A.isFalse());
  return A.is(Op::Not) ? A[0] : A.pool().make(Op::Not, A);
}

Term allOf(TermPool &Pool, llvm::ArrayRef<Term> Conditions) {
  llvm::SmallVector<Term, 16> Parts, Merged;
  for (const Term Condition : Conditions) {
    if (Condition.isFalse())
      return Condition;
    if (Condition.isTrue())
      continue;
    if (!Condition.is(Op::And) &&
        (Parts.empty() || isOlder(Parts.back(), Condition))) {
      Parts.push_back(Condition);
      continue;
    }
    // Each is in order already.
    Merged.clear();
    std::ranges::merge(
        Parts, Condition.is(Op::And) ? Condition.operands() : Condition,
        std::back_inserter(Merged), std::less(), &Term::id, &Term::id);
    std::swap(Parts, Merged);
  }
  Parts.erase(llvm::unique(Parts), Parts.end());
  auto Holds = [&](Term T) {
    return std::ranges::binary_search(Parts, T.id(), {}, &Term::id);
  };
  for (const Term Part : Parts)
    if (Part.is(Op::Not) &&
        (Part[0].is(Op::And) ? llvm::all_of(Part[0].operands(), Holds)
                             : Holds(Part[0])))
      return Pool.truth(false);
  if (Parts.size() <= 1)
    return Parts.empty() ? Pool.truth(true) : Parts[0];
  return Pool.make(Op::And, Parts);
}

Term either(Term A, Term B) {
  if (A.isFalse() || B.isFalse())
    return A.isFalse() ? B : A;
  const Term OnlyA = relativeTo(A, B);
  const Term OnlyB = relativeTo(B, A);
  return both(relativeTo(A, OnlyA),
              negation(both(negation(OnlyA), negation(OnlyB))));
}

Term select(Term Condition, Term Then, Term Else) {
  if (Condition.constant())
    return Condition.isTrue() ? Then : Else;
  if (Condition.is(Op::Not))
    return select(Condition[0], Else, Then);
  Then = chosen(Then, Condition);
  Else = chosen(Else, negation(Condition));
  if (Then == Else)
    return Then;
  if (Range::boolean().contains(Then.range().join(Else.range())))
    return either(both(Condition, Then), both(negation(Condition), Else));
  if (!isAddress(Then) && !isAddress(Else))
    if (const Term Extreme = asExtreme(Condition, Then, Else))
      return Extreme;
  return Condition.pool().make(Op::Select, {Condition, Then, Else});
}

llvm::SmallVector<Term, 8> conjuncts(Term Condition) {
  if (Condition.is(Op::And))
    return llvm::SmallVector<Term, 8>(Condition.operands());
  if (Condition.isTrue())
    return {};
  return {Condition};
}

Term relativeTo(Term Condition, Term Known) {
  if (Known.isTrue())
    return Condition;
  llvm::SmallVector<Term, 8> Parts = conjuncts(Condition);
  llvm::erase_if(Parts, [&](Term Part) { return hasConjunct(Known, Part); });
  return allOf(Condition.pool(), Parts);
}

Term assuming(Term Condition, Term Known) {
  return Known.isTrue() ? Condition
                        : assumingWithin(Condition, Known, DeepestAssumption);
}

Term chosen(Term Value, Term Known) {
  while (Value.is(Op::Select)) {
    const Term Condition = assuming(Value[0], Known);
    if (!Condition.constant())
      break;
    Value = Value[Condition.isTrue() ? 1 : 2];
  }
  // A counter that is stepped under a test of data is not made of data.
  if (Value.is(Op::Select) && Value[0].has(OnData) && Known.has(OnData))
    if (const Term Rest = relativeTo(Value[0], Known); Rest != Value[0])
      return select(Rest, chosen(Value[1], Known), chosen(Value[2], Known));
  return Value;
}

} // namespace cudatidy
