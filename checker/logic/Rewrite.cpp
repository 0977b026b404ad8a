#include "logic/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace cudatidy {
namespace {

class Rewriter {
public:
  explicit Rewriter(llvm::function_ref<Term(Term)> Replace)
      : Replace(Replace) {}

  Term operator()(Term T) {
    if (const Term Known = Done.lookup(T))
      return Known;
    Term Result = Replace(T);
    if (!Result) {
      llvm::SmallVector<Term, 8> New;
      for (const Term Operand : T.operands())
        New.push_back((*this)(Operand));
      Result = llvm::equal(New, T.operands())
                   ? T
                   : build(T.pool(), T.op(), New, T.value(), T.range(),
                           T.coefficients());
    }
    Done[T] = Result;
    return Result;
  }

private:
  llvm::function_ref<Term(Term)> Replace;
  llvm::DenseMap<Term, Term> Done;
};

bool isClamp(Term T) {
  return (T.is(Op::Min) || T.is(Op::Max)) &&
         (T[0].constant() || T[1].constant());
}

/// The condition under which \p T, a choice, takes its first alternative.
Term conditionOf(Term T) {
  if (T.is(Op::Select))
    return T[0];
  return T.is(Op::Min) ? lessOrEqual(T[0], T[1]) : lessOrEqual(T[1], T[0]);
}

Term firstChoice(llvm::ArrayRef<Term> Values, size_t Clamped) {
  Term Found;
  for (size_t I = 0; I < Values.size() && !Found; ++I)
    walk(Values[I], [&](Term T) {
      if (!Found && (T.is(Op::Select) || (I < Clamped && isClamp(T))) &&
          !conditionOf(T).has(Varying))
        Found = conditionOf(T);
      return !Found && !T.symbol();
    });
  return Found;
}

} // namespace

Term build(TermPool &Pool, Op Kind, llvm::ArrayRef<Term> New, int64_t Value,
           Range Values, llvm::ArrayRef<int64_t> Coefficients) {
  switch (Kind) {
  case Op::Const:
    return Pool.constant(Value);
  case Op::Sum: {
    Linear Result;
    Result.Constant = Value;
    for (const auto [Part, Factor] : llvm::zip(New, Coefficients))
      Result.add(Part, Factor);
    return Result.build(Pool);
  }
  case Op::Product: {
    Term Result = New.front();
    for (const Term Factor : New.drop_front())
      Result = Result * Factor;
    return Result;
  }
  case Op::Div:
    return New[0] / New[1];
  case Op::Mod:
    return New[0] % New[1];
  case Op::Min:
    return minimum(New[0], New[1]);
  case Op::Max:
    return maximum(New[0], New[1]);
  case Op::BitAnd:
    return bitAnd(New[0], New[1]);
  case Op::BitOr:
    return bitOr(New[0], New[1]);
  case Op::BitXor:
    return bitXor(New[0], New[1]);
  case Op::Shl:
    return shiftLeft(New[0], New[1]);
  case Op::Shr:
    return shiftRight(New[0], New[1]);
  case Op::Wrap:
  case Op::WrapSigned:
    return wrap(New[0], Value, Kind == Op::WrapSigned);
  case Op::PopCount:
  case Op::FirstSet:
  case Op::BitLength:
    return countBits(Kind, New[0]);
  case Op::AtMost:
    return lessOrEqual(New[0], Pool.constant(Value));
  case Op::Equals:
    return equal(New[0], Value);
  case Op::Below:
    return lessUnsigned(New[0], New[1]);
  case Op::Not:
    return negation(New[0]);
  case Op::And:
    return allOf(Pool, New);
  case Op::Select:
    return select(New[0], New[1], New[2]);
  default:
    return Pool.make(Kind, New, Value, Values);
  }
}

void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Visit) {
  llvm::SmallDenseSet<Term, 32> Seen;
  llvm::SmallVector<Term, 32> Work(llvm::reverse(Roots));
  while (!Work.empty()) {
    const Term T = Work.pop_back_val();
    if (!T || T.is(Op::Const) || !Seen.insert(T).second || !Visit(T))
      continue;
    llvm::append_range(Work, llvm::reverse(T.operands()));
    const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
    if (Flow && T == Flow->Final)
      Work.push_back(Flow->AtExit);
    else if (Flow && Flow->Closed)
      Work.push_back(Flow->Closed);
    else if (Flow)
      Work.append({Flow->Initial, Flow->Next});
  }
}

bool mentions(Term Root, llvm::function_ref<bool(Term)> Wanted) {
  bool Found = false;
  walk(Root, [&](Term T) {
    Found = Found || Wanted(T);
    return !Found;
  });
  return Found;
}

bool mentions(Term Root, Role Kind) {
  return mentions(
      Root, [&](Term T) { return T.symbol() && T.symbol()->Kind == Kind; });
}

bool isFree(Term T) {
  return T.symbol() && !T.symbol()->Flow && T.has(OnInput);
}

bool hasUnfollowedResult(Term Root) {
  return mentions(Root, [](Term T) { return comesFrom(Source::Result, T); });
}

std::vector<Term> unknownsOf(llvm::ArrayRef<Term> Roots) {
  std::vector<Term> Found;
  walk(Roots, [&](Term T) {
    if (isFree(T))
      Found.push_back(T);
    return T.has(OnInput | OnDeviceLoop);
  });
  llvm::sort(Found, isOlder);
  return Found;
}

Term bearingOn(Term Condition, llvm::ArrayRef<Term> Subjects) {
  llvm::DenseSet<Term> Linked(llvm::from_range, unknownsOf(Subjects));
  std::vector<std::pair<Term, llvm::ArrayRef<Term>>> Parts;
  for (const Term Part : conjuncts(Condition)) {
    const auto [Known, IsNew] =
        Part.pool().UnknownsOfConditions.try_emplace(Part.node());
    if (IsNew)
      Known->second = unknownsOf(Part);
    Parts.emplace_back(Part, Known->second);
  }
  llvm::SmallVector<Term, 8> Kept;
  for (size_t Before = Parts.size() + 1; Parts.size() < Before;) {
    Before = Parts.size();
    llvm::erase_if(Parts, [&](const auto &Part) {
      if (llvm::none_of(Part.second,
                        [&](Term T) { return Linked.contains(T); }))
        return false;
      Linked.insert_range(Part.second);
      Kept.push_back(Part.first);
      return true;
    });
  }
  return allOf(Condition.pool(), Kept);
}

Term rewrite(Term Root, llvm::function_ref<Term(Term)> Replace) {
  return Rewriter(Replace)(Root);
}

Term substitute(Term Root, const llvm::DenseMap<Term, Term> &Replacements) {
  return rewrite(Root, [&](Term T) { return Replacements.lookup(T); });
}

Term idealised(Term Root) {
  llvm::DenseMap<Term, Term> Done;
  auto Idealise = [&](auto &Self, Term T) -> Term {
    if (const Term Known = Done.lookup(T))
      return Known;
    llvm::SmallVector<Term, 8> New;
    for (const Term Operand : T.operands())
      New.push_back(Self(Self, Operand));
    const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
    Term Result = T;
    if ((T.is(Op::Wrap) || T.is(Op::WrapSigned)) && T.value() == 32)
      Result = New[0];
    else if (T.is(Op::Below))
      Result = less(New[0], New[1]);
    else if (T.is(Op::Shr) && New[1].constant() &&
             Range{0, 62}.contains(New[1].value()))
      Result = New[0] / (int64_t{1} << New[1].value());
    else if (Flow && T == Flow->Current && Flow->Closed)
      Result = Self(Self, Flow->Closed);
    else if (!llvm::equal(New, T.operands()))
      Result =
          build(T.pool(), T.op(), New, T.value(), T.range(), T.coefficients());
    Done[T] = Result;
    return Result;
  };
  return Idealise(Idealise, Root);
}

Term decided(Term Value, Term Known) {
  return rewrite(Value, [&](Term T) -> Term {
    if (!T.is(Op::Select) && !isClamp(T))
      return {};
    const Term Condition = assuming(conditionOf(T), Known);
    if (!Condition.constant())
      return {};
    const llvm::ArrayRef<Term> Alternatives = T.operands().take_back(2);
    return decided(Alternatives[Condition.isTrue() ? 0 : 1], Known);
  });
}

std::vector<Case> casesOf(llvm::ArrayRef<Term> Values, unsigned Limit,
                          size_t Clamped) {
  std::vector<Case> Done;
  std::deque<Case> Open = {
      {Values.front().pool().truth(true), llvm::SmallVector<Term, 8>(Values)}};
  // A split that leaves one case costs nothing of the limit, so bound the work.
  for (unsigned Splits = 0; !Open.empty(); ++Splits) {
    Case Whole = std::move(Open.front());
    Open.pop_front();
    const Term Choice =
        Done.size() + Open.size() + 2 <= Limit && Splits < 4 * Limit
            ? firstChoice(Whole.Values, Clamped)
            : Term();
    if (!Choice) {
      Done.push_back(std::move(Whole));
      continue;
    }
    for (const Term Side : {Choice, negation(Choice)}) {
      Case Part = {both(Whole.Condition, assuming(Side, Whole.Condition)), {}};
      if (Part.Condition.isFalse())
        continue;
      for (const Term Value : Whole.Values)
        Part.Values.push_back(decided(Value, Part.Condition));
      Open.push_back(std::move(Part));
    }
  }
  return Done;
}

} // namespace cudatidy
