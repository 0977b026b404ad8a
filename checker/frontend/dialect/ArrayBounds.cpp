#include "frontend/dialect/ArrayBounds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Null if a bound is not known.
QualType folded(QualType Type, const ASTContext &Context) {
  if (!Type->isVariablyModifiedType())
    return Type;
  const VariableArrayType *Array = Context.getAsVariableArrayType(Type);
  const Expr *Bound = Array ? Array->getSizeExpr() : nullptr;
  // Clang counts an object that it cannot see as a side effect, though only its
  // type is used.
  Expr::EvalResult Length;
  if (!Bound || Bound->isValueDependent() || Bound->HasSideEffects(Context) ||
      !Bound->EvaluateAsInt(Length, Context, Expr::SE_AllowSideEffects))
    return {};
  const llvm::APSInt &Count = Length.Val.getInt();
  const QualType Element = folded(Array->getElementType(), Context);
  if (Element.isNull() || !Count.isStrictlyPositive())
    return {};
  return Context.getConstantArrayType(Element, Count, nullptr,
                                      ArraySizeModifier::Normal, 0);
}

} // namespace

void foldArrayBounds(VarDecl &Var) {
  if (const QualType Fixed = folded(Var.getType(), Var.getASTContext());
      !Fixed.isNull())
    Var.setType(Fixed);
}

} // namespace cudatidy
