#include "proof/Products.h"

#include "logic/Rewrite.h"
#include "target/Gpu.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy {
namespace {

constexpr size_t MostStrides = 4;

/// For each stride of \p Offset, the index that is multiplied by it.
llvm::MapVector<Term, Term> indicesOf(Term Offset) {
  const Term One = Offset.pool().constant(1);
  llvm::MapVector<Term, Term> Indices;
  for (const auto &[Part, Coefficient] : Linear(Offset).Parts) {
    if (!Part.is(Op::Product) || !Part.has(Varying))
      continue;
    Term Stride = One, Index = One * Coefficient;
    for (const Term Factor : Part.operands()) {
      Term &Side = Factor.has(Varying) ? Index : Stride;
      Side = Side * Factor;
    }
    if (Stride == One ||
        (Indices.size() == MostStrides && !Indices.contains(Stride)))
      continue;
    Term &Sum = Indices[Stride];
    Sum = Sum ? Sum + Index : Index;
  }
  return Indices;
}

/// Terms that are at least 0 where \p Known holds.
llvm::SmallSetVector<Term, 16> marginsOf(Term Known, Term Offset) {
  TermPool &Pool = Known.pool();
  llvm::SmallSetVector<Term, 16> Margins;
  for (const Term Part : conjuncts(Known)) {
    const Term Test = Part.is(Op::Not) ? Part[0] : Part;
    if (Test.is(Op::AtMost) && Test.has(Varying))
      Margins.insert(Test == Part ? Pool.constant(Test.value()) - Test[0]
                                  : Test[0] - Test.value() - 1);
  }
  walk(Offset, [&](Term T) {
    if (T.is(Op::Sum) || T.is(Op::Product))
      return true;
    if (T.has(Varying) && T.range().Low >= 0) {
      Margins.insert(T - T.range().Low);
      if (T.range().High < MaxThreadsPerBlock)
        Margins.insert(Pool.constant(T.range().High) - T);
    }
    return false;
  });
  return Margins;
}

} // namespace

Term withProducts(Term Known, Term Offset) {
  TermPool &Pool = Known.pool();
  const Term Zero = Pool.constant(0);
  const auto Margins = marginsOf(Known, Offset);
  llvm::SmallVector<Term, 8> Parts = {Known};
  for (const auto &[Stride, Scaled] : indicesOf(Offset)) {
    const Term Index = Scaled / std::max<int64_t>(Scaled.divisor(), 1);
    const Term Whole = Index * Stride;
    llvm::SmallVector<Term, 16> Facts = {
        either(lessOrEqual(Index, Zero), lessOrEqual(Stride, Whole)),
        either(lessOrEqual(Zero, Index), lessOrEqual(Whole, Stride * -1)),
        either(nonZero(Index), equal(Whole, 0))};
    for (const Term Margin : Margins)
      Facts.push_back(lessOrEqual(Zero, Margin * Stride));
    Parts.push_back(either(less(Stride, Zero), allOf(Pool, Facts)));
  }
  return allOf(Pool, Parts);
}

} // namespace cudatidy
