// The arithmetic that sizes and indices are made with.
#include "evaluator/library/Summaries.h"
#include "trace/Opaque.h"

#include <cmath>

using namespace clang;

namespace cudatidy {
namespace {

/// The result's type, if it and the \p Count arguments are plain numbers.
std::optional<Scalar> numeric(const Evaluator &E, const Call &C, size_t Count) {
  const QualType Result = C.ResultType.getNonReferenceType();
  if (C.Values.size() != Count || !Result->isArithmeticType() ||
      !llvm::all_of(C.Arguments, [](const Expr *Argument) {
        return Argument && Argument->getType()->isArithmeticType();
      }))
    return std::nullopt;
  return E.scalarOf(Result);
}

Term operand(Evaluator &E, const Call &C, size_t Index) {
  return E.convert(E.valueOf(C, Index), C.Arguments[Index]->getType(),
                   C.ResultType.getNonReferenceType());
}

/// `std::min` returns a reference.
bool give(Evaluator &E, Call &C, Term Value, Scalar Type) {
  C.Result = Value;
  if (C.ResultType->isReferenceType()) {
    C.Result = E.temporary(C.ResultType.getNonReferenceType());
    E.poke({C.Result}, Value, Type);
  }
  return true;
}

template <bool Least> bool extreme(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = numeric(E, C, 2);
  if (!Type)
    return false;
  const Term A = operand(E, C, 0);
  const Term B = operand(E, C, 1);
  const Term Less = Type->Kind == Scalar::Float      ? fractionIsLess(A, B)
                    : Type->Kind == Scalar::Unsigned ? lessUnsigned(A, B)
                                                     : less(A, B);
  if (!Less)
    return give(E, C, appliedToSet(Least ? "min" : "max", {A, B}), *Type);
  if (Type->isInteger() && !Less.is(Op::Below))
    return give(E, C, Least ? minimum(A, B) : maximum(A, B), *Type);
  return give(E, C, Least ? select(Less, A, B) : select(Less, B, A), *Type);
}

bool clamp(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = numeric(E, C, 3);
  return Type && Type->isInteger() &&
         give(E, C,
              minimum(maximum(operand(E, C, 0), operand(E, C, 1)),
                      operand(E, C, 2)),
              *Type);
}

bool magnitude(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = numeric(E, C, 1);
  if (!Type || !Type->isInteger())
    return false;
  const Term A = operand(E, C, 0);
  return give(E, C, maximum(A, A * -1), *Type);
}

template <Rounding Direction> bool round(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = numeric(E, C, 1);
  if (!Type || Type->isInteger() || C.Arguments[0]->isGLValue())
    return false;
  const Term Whole = rounded(operand(E, C, 0), Direction);
  return Whole && give(E, C, integerToFloat(Whole), *Type);
}

/// Folds a function of constants, as in `pow(2, ceil(log2(n)))`.
bool fold(Evaluator &E, Call &C) {
  const StringRef Name = nameOf(C);
  const std::optional<Scalar> Type =
      numeric(E, C, Name.contains("pow") ? 2 : 1);
  if (!Type || Type->isInteger())
    return false;
  const std::optional<double> A = asConstantFloat(operand(E, C, 0));
  const std::optional<double> B =
      asConstantFloat(operand(E, C, C.Values.size() - 1));
  if (!A || !B || *A <= 0)
    return false;
  const double Value = Name.contains("pow")    ? std::pow(*A, *B)
                       : Name.contains("sqrt") ? std::sqrt(*A)
                                               : std::log2(*A);
  return give(E, C, floatConstant(E.pool(), Value), *Type);
}

bool divideUp(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = numeric(E, C, 2);
  if (!Type)
    return false;
  const Term B = operand(E, C, 1);
  return give(E, C, (operand(E, C, 0) + B - 1) / B, *Type);
}

bool multiply(Evaluator &E, Call &C) {
  C.Result = C.Values[0] * C.Values[1];
  if (C.ResultType->isUnsignedIntegerType())
    C.Result = E.convert(C.Result, E.context().LongLongTy, C.ResultType);
  return true;
}

bool multiplyHigh(Evaluator & /*E*/, Call &C) {
  // In halves, since the full product may need the sign bit.
  constexpr int64_t Half = 1 << 16;
  const Term A = C.Values[0];
  const Term B = C.Values[1];
  C.Result = (A * (B / Half) + A * (B % Half) / Half) / Half;
  return true;
}

template <Op Kind> bool count(Evaluator &E, Call &C) {
  const int64_t Bits =
      E.typeRef(C.Callee->getParamDecl(0)->getType()).bytes() * 8;
  const Term Count = countBits(Kind, wrap(C.Values[0], Bits, /*Signed=*/false));
  C.Result = Kind == Op::BitLength ? E.pool().constant(Bits) - Count : Count;
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"min umin llmin ullmin fmin fminf", 2, extreme<true>},
    {"max umax llmax ullmax fmax fmaxf", 2, extreme<false>},
    {"clamp", 3, clamp},
    {"abs labs llabs", 1, magnitude},
    {"ceil ceilf", 1, round<Rounding::Up>},
    {"floor floorf", 1, round<Rounding::Down>},
    {"round roundf", 1, round<Rounding::Nearest>},
    {"pow powf sqrt sqrtf log2 log2f", 1, fold},
    {"cuda::ceil_div", 2, divideUp},
    {"__mul24 __umul24", 2, multiply},
    {"__umulhi", 2, multiplyHigh},
    {"__popc __popcll popcount popcountll", 1, count<Op::PopCount>},
    {"__ffs __ffsll ffs ffsll", 1, count<Op::FirstSet>},
    {"__clz __clzll clz clzl clzll", 1, count<Op::BitLength>},
});

} // namespace

bool updateNumber(Evaluator &E, Call &C) {
  const Expr *Holder = C.This ? C.ThisArgument : C.Arguments[0];
  if (!Holder || Holder->getType()->isPointerType())
    return false;
  const Term Address = C.This ? C.This : C.Values[0];
  const QualType Type = Holder->getType();
  llvm::SmallVector<Term, 2> Operands;
  if (C.This && C.Callee->getOverloadedOperator() != OO_Equal)
    Operands.push_back(
        E.valueOf({.Values = {Address}, .Arguments = {Holder}}, 0));
  for (size_t I = 0; I < C.Values.size(); ++I)
    Operands.push_back(E.valueOf(C, I));
  const Term Value = applied(C.Callee->getNameAsString(), Operands);
  for (Access *A : E.access({Address}, Access::Mode::Write, Type, Holder))
    A->Value = Value;
  E.fillFrom(Value, Address, Type);
  if (C.Destination)
    E.fillFrom(Operands.front(), C.Destination, C.ResultType);
  C.Result = Address;
  return true;
}

llvm::ArrayRef<SummaryEntry> mathSummaries() { return Entries; }

} // namespace cudatidy
