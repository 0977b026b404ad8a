// Builds arithmetic in a normal form: sums of multiples of products.
#include "logic/Semantics.h"
#include "logic/Term.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cudatidy {
namespace {

/// Larger products of sums stay as they are, lest terms grow exponentially.
constexpr size_t MostExpandedParts = 12;
constexpr size_t MostFactors = 8;

llvm::SmallVector<Term, 4> factorsOf(Term T) {
  if (T.is(Op::Product))
    return llvm::SmallVector<Term, 4>(T.operands());
  return {T};
}

Term monomial(Term A, Term B) {
  llvm::SmallVector<Term, 4> Factors = factorsOf(A);
  Factors.append(factorsOf(B));
  if (Factors.size() > MostFactors)
    Factors = {A, B};
  llvm::sort(Factors, isOlder);
  return A.pool().make(Op::Product, Factors);
}

Term binary(Op Kind, Term A, Term B) {
  TermPool &Pool = A.pool();
  if (A.constant() && B.constant()) {
    const int64_t Result = computeBinary(Kind, A.value(), B.value());
    if (Result != NoValue)
      return Pool.constant(Result);
  }
  const Term Result = Pool.make(Kind, {A, B});
  const Range Values = Result.range();
  return Values.Low == Values.High ? Pool.constant(Values.Low) : Result;
}

Term commutative(Op Kind, Term A, Term B) {
  return isOlder(A, B) ? binary(Kind, A, B) : binary(Kind, B, A);
}

/// \p A as Divisor * Quotient + Rest, where the quotient takes the parts that
/// are plainly multiples.
struct Split {
  Term Quotient, Rest;
};

Split splitBy(Term A, int64_t Divisor) {
  const Linear Whole(A);
  Linear Quotient;
  Linear Rest;
  (Whole.Constant % Divisor == 0 ? Quotient.Constant : Rest.Constant) =
      Whole.Constant % Divisor == 0 ? Whole.Constant / Divisor : Whole.Constant;
  for (const auto &[Part, Factor] : Whole.Parts) {
    if (Factor % Divisor == 0)
      Quotient.add(Part, Factor / Divisor);
    else
      Rest.add(Part, Factor);
  }
  return {Quotient.build(A.pool()), Rest.build(A.pool())};
}

bool isWrap(Term T) { return T.is(Op::Wrap) || T.is(Op::WrapSigned); }

/// A simpler term that has the same low \p Bits bits as \p A.
Term sameLowBits(Term A, unsigned Bits) {
  const int64_t Modulus = int64_t{1} << Bits;
  const Linear Whole(A);
  Linear Kept;
  Kept.Constant = Whole.Constant % Modulus == 0 ? 0 : Whole.Constant;
  for (const auto &[Part, Factor] : Whole.Parts) {
    if (wrappingMultiply(Factor, Part.divisor()) % Modulus == 0)
      continue;
    Kept.add(isWrap(Part) && Part.value() >= Bits ? sameLowBits(Part[0], Bits)
                                                  : Part,
             Factor);
  }
  return Kept.build(A.pool());
}

} // namespace

void Linear::add(Term T, int64_t Factor) {
  if (T.is(Op::Const) || T.is(Op::Sum)) {
    Constant = wrappingAdd(Constant, wrappingMultiply(T.value(), Factor));
    for (const auto [Part, Own] : llvm::zip(T.operands(), T.coefficients()))
      add(Part, wrappingMultiply(Own, Factor));
    return;
  }
  auto *At = llvm::partition_point(
      Parts, [&](const auto &Part) { return isOlder(Part.first, T); });
  if (At == Parts.end() || At->first != T)
    At = Parts.insert(At, {T, 0});
  At->second = wrappingAdd(At->second, Factor);
  if (At->second == 0)
    Parts.erase(At);
}

int64_t Linear::coefficientOf(Term Part) const {
  for (const auto &[Candidate, Factor] : Parts)
    if (Candidate == Part)
      return Factor;
  return 0;
}

Term Linear::build(TermPool &Pool) const {
  if (Parts.empty())
    return Pool.constant(Constant);
  if (Constant == 0 && Parts.size() == 1 && Parts[0].second == 1)
    return Parts[0].first;
  return Pool.make(Op::Sum, llvm::to_vector<6>(llvm::make_first_range(Parts)),
                   Constant, {},
                   llvm::to_vector<6>(llvm::make_second_range(Parts)));
}

Term operator+(Term A, Term B) {
  if (B.isFalse())
    return A;
  Linear Result(A);
  Result.add(B, 1);
  return Result.build(A.pool());
}

Term operator-(Term A, Term B) {
  Linear Result(A);
  Result.add(B, -1);
  return Result.build(A.pool());
}

Term operator*(Term A, Term B) {
  const Linear Left(A);
  const Linear Right(B);
  if (Left.Parts.size() * Right.Parts.size() > MostExpandedParts)
    return monomial(A, B);
  Linear Result;
  Result.add(A, Right.Constant);
  for (const auto &[Y, YFactor] : Right.Parts) {
    Result.add(Y, wrappingMultiply(Left.Constant, YFactor));
    for (const auto &[X, XFactor] : Left.Parts)
      Result.add(monomial(X, Y), wrappingMultiply(XFactor, YFactor));
  }
  return Result.build(A.pool());
}

Term operator/(Term A, Term B) {
  if (!B.constant() || B.value() <= 0)
    return A == B ? A.pool().constant(1) : binary(Op::Div, A, B);
  const auto [Quotient, Rest] = splitBy(A, B.value());
  // Rounding towards zero is only additive among numbers of one sign.
  if (Rest.isFalse() || (Quotient.range().Low >= 0 && Rest.range().Low >= 0))
    return Quotient + binary(Op::Div, Rest, B);
  return binary(Op::Div, A, B);
}

Term operator%(Term A, Term B) {
  if (!B.constant() || B.value() <= 0)
    return binary(Op::Mod, A, B);
  if (A.divisor() % B.value() == 0)
    return A.pool().constant(0);
  if (Range{0, B.value() - 1}.contains(A.range()))
    return A;
  if (A.range().Low >= 0 && llvm::isPowerOf2_64(B.value()))
    return wrap(A, llvm::Log2_64(B.value()), /*Signed=*/false);
  return binary(Op::Mod, A, B);
}

Term minimum(Term A, Term B) {
  if (A.range().High <= B.range().Low || (A - B).range().High <= 0)
    return A;
  if (B.range().High <= A.range().Low || (B - A).range().High <= 0)
    return B;
  return commutative(Op::Min, A, B);
}

Term maximum(Term A, Term B) {
  const Term Smaller = minimum(A, B);
  if (Smaller == A || Smaller == B)
    return Smaller == A ? B : A;
  return commutative(Op::Max, A, B);
}

Term bitAnd(Term A, Term B) {
  if (A.constant())
    std::swap(A, B);
  if (A == B || B.constant() == -1)
    return A;
  if (Range::boolean().contains(A.range().join(B.range())))
    return both(nonZero(A), nonZero(B));
  if (!B.constant() || A.constant())
    return commutative(Op::BitAnd, A, B);

  const auto Mask = static_cast<uint64_t>(B.value());
  if (llvm::isMask_64(Mask) && std::countr_one(Mask) < 63)
    return wrap(A, std::countr_one(Mask), /*Signed=*/false);
  // A mask that only clears low bits rounds down.
  const auto Low = static_cast<unsigned>(std::countr_zero(Mask));
  if (llvm::isShiftedMask_64(Mask) && Low > 0 && Low < 63 &&
      (B.value() < 0 ||
       Range::ofBits(std::bit_width(Mask), false).contains(A.range())))
    return A - wrap(A, Low, /*Signed=*/false);
  return commutative(Op::BitAnd, A, B);
}

Term bitOr(Term A, Term B) {
  if (A == B || B.isFalse())
    return A;
  if (A.isFalse())
    return B;
  if (Range::boolean().contains(A.range().join(B.range())))
    return either(nonZero(A), nonZero(B));
  return commutative(Op::BitOr, A, B);
}

Term bitXor(Term A, Term B) {
  if (A.isFalse() || B.isFalse())
    return A + B;
  return A == B ? A.pool().constant(0) : commutative(Op::BitXor, A, B);
}

Term shiftLeft(Term A, Term B) {
  if (B.constant() && Range{0, 62}.contains(B.value()))
    return A * (int64_t{1} << B.value());
  return binary(Op::Shl, A, B);
}

Term shiftRight(Term A, Term B) {
  if (B.constant() && Range{0, 62}.contains(B.value()) &&
      (A.range().Low >= 0 || B.value() == 0))
    return A / (int64_t{1} << B.value());
  return binary(Op::Shr, A, B);
}

Term wrap(Term A, unsigned Bits, bool Signed) {
  const Range Values = Range::ofBits(Bits, Signed);
  if (Bits >= 63 || Values.contains(A.range()))
    return A;
  const Op Kind = Signed ? Op::WrapSigned : Op::Wrap;
  const Term Simpler = sameLowBits(A, Bits);
  if (Simpler.constant())
    return A.pool().constant(computeUnary(Kind, Simpler.value(), Bits));
  if (Values.contains(Simpler.range()))
    return Simpler;
  return A.pool().make(Kind, Simpler, Bits);
}

Term bitsOf(Term A, unsigned First, unsigned Count, bool Signed) {
  const Term Low = wrap(A, First + Count, /*Signed=*/false);
  return wrap(shiftRight(Low, A.pool().constant(First)), Count, Signed);
}

Term countBits(Op Kind, Term A) {
  if (A.constant())
    return A.pool().constant(computeUnary(Kind, A.value(), 0));
  return A.pool().make(Kind, A);
}

} // namespace cudatidy
