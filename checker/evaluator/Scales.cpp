#include "evaluator/Scales.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Equal constants are one term, so a small one may be a size only by chance.
constexpr int64_t LargestCoincidence = 64;

bool spellsSizeof(const Stmt *S) {
  return S && (isa<UnaryExprOrTypeTraitExpr>(S) ||
               llvm::any_of(S->children(), spellsSizeof));
}

} // namespace

void ScaleTracker::combine(Term Result, Term A, Term B,
                           const BinaryOperator &E) {
  auto ScaleOf = [&](Term Value, const Expr *Operand) {
    const bool Doubtful =
        Value.constant() && Value.value() <= LargestCoincidence;
    if (Doubtful && !spellsSizeof(Operand) && !E.isMultiplicativeOp())
      return Scale();
    return of(Value);
  };
  const Scale Left = ScaleOf(A, E.getLHS());
  const Scale Right = ScaleOf(B, E.getRHS());
  if (!Left.Sizeof && !Right.Sizeof)
    return;
  const bool PreferRight =
      !Left.Sizeof || (Right.Sizeof && spellsSizeof(E.getRHS()));
  Scale Made = PreferRight ? Right : Left;
  if (E.getOpcode() == BO_Div && spellsSizeof(E.getRHS()))
    return;
  if (E.getOpcode() == BO_Add && (!Left.Sizeof || !Right.Sizeof) &&
      spellsSizeof(&E))
    Made.MixedIn = &E;
  else if (!E.isAdditiveOp())
    Made.MixedIn = nullptr;
  set(Result, Made);
}

} // namespace cudatidy
