#include "trace/Opaque.h"

#include "llvm/Support/xxhash.h"

#include <cmath>
#include <numeric>

namespace cudatidy {
namespace {

/// Literals are kept to this many parts in one.
constexpr int64_t Precision = 1'000'000;
constexpr double LargestExact = 1e12;

int64_t numberOf(llvm::StringRef Name) {
  return static_cast<int64_t>(llvm::xxh3_64bits(Name) >> 2);
}

bool isFraction(Term T) { return T.is(Op::Ratio); }

bool isModest(Term T) {
  return llvm::all_of(T.coefficients(),
                      [](int64_t C) { return std::abs(C) < LargestExact; }) &&
         (!T.constant() || std::abs(T.value()) < LargestExact);
}

Term fraction(Term Top, Term Bottom) {
  if (Bottom.range().High < 0)
    return fraction(Top * -1, Bottom * -1);
  const int64_t Common = std::gcd(Top.divisor(), Bottom.divisor());
  if (Common > 1)
    return Top.pool().make(Op::Ratio, {Top / Common, Bottom / Common});
  return Top.pool().make(Op::Ratio, {Top, Bottom});
}

Term floorOf(Term Top, Term Bottom) {
  if (!Top.constant() || !Bottom.constant())
    return Top / Bottom; // Sizes are not negative.
  return Top.pool().constant(
      llvm::divideFloorSigned(Top.value(), Bottom.value()));
}

} // namespace

Term applied(llvm::StringRef Name, llvm::ArrayRef<Term> Operands) {
  return Operands.front().pool().make(Op::Apply, Operands, numberOf(Name));
}

bool isApplied(llvm::StringRef Name, Term T) {
  return T.is(Op::Apply) && T.value() == numberOf(Name);
}

Term appliedToSet(llvm::StringRef Name, llvm::ArrayRef<Term> Operands) {
  // A sum forgets the order in a replay too, which is how the lanes of a
  // butterfly reduction come to agree.
  TermPool &Pool = Operands.front().pool();
  Term Sum = Pool.constant(0);
  for (const Term Operand : Operands)
    Sum = Sum + applied("member", Operand);
  return applied(Name, Sum);
}

bool isFloatEquality(Term Condition) {
  return Condition.is(Op::Sample) && isApplied("==", Condition[0]);
}

Term floatConstant(TermPool &Pool, double Value) {
  const double Scaled = std::round(Value * Precision);
  if (std::abs(Value) < LargestExact && (Scaled != 0 || Value == 0))
    return fraction(Pool.constant(static_cast<int64_t>(Scaled)),
                    Pool.constant(Precision));
  return applied("literal", Pool.constant(std::bit_cast<int64_t>(Value) >> 1));
}

std::optional<double> asConstantFloat(Term Value) {
  if (!isFraction(Value) || !Value[0].constant() || !Value[1].constant())
    return std::nullopt;
  return static_cast<double>(Value[0].value()) /
         static_cast<double>(Value[1].value());
}

Term integerToFloat(Term Value) {
  if (Value.has(OnData | OnInexact | OnDeviceLoop) || !isModest(Value))
    return applied("float", Value);
  return fraction(Value, Value.pool().constant(1));
}

Term floatArithmetic(char Operator, Term A, Term B) {
  if (isFraction(A) && isFraction(B) && !(Operator == '/' && B[0].isFalse()) &&
      llvm::all_of(llvm::concat<const Term>(A.operands(), B.operands()),
                   [](Term T) { return isModest(T * Precision); })) {
    if (Operator == '*')
      return fraction(A[0] * B[0], A[1] * B[1]);
    if (Operator == '/')
      return fraction(A[0] * B[1], A[1] * B[0]);
    return fraction(A[0] * B[1] + B[0] * A[1] * (Operator == '+' ? 1 : -1),
                    A[1] * B[1]);
  }
  const llvm::StringRef Name(&Operator, 1);
  return Operator == '+' || Operator == '*' ? appliedToSet(Name, {A, B})
                                            : applied(Name, {A, B});
}

Term rounded(Term Value, Rounding Direction) {
  if (!isFraction(Value))
    return {};
  const Term Top = Value[0];
  const Term Bottom = Value[1];
  switch (Direction) {
  case Rounding::TowardsZero:
    return Top / Bottom;
  case Rounding::Down:
    return floorOf(Top, Bottom);
  case Rounding::Up:
    return floorOf(Top + Bottom - 1, Bottom);
  case Rounding::Nearest:
    return floorOf(Top * 2 + Bottom, Bottom * 2);
  }
  return {};
}

Term fractionIsLess(Term A, Term B) {
  if (!isFraction(A) || !isFraction(B) || !A[1].constant() || !B[1].constant())
    return {};
  return less(A[0] * B[1], B[0] * A[1]);
}

} // namespace cudatidy
