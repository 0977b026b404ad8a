// Conversions.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"
#include "trace/Opaque.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The variable that \p E names, if its value is fixed at compile time.
const VarDecl *namedConstant(const Expr &E, const ASTContext &Context) {
  const auto *Var = dyn_cast_if_present<VarDecl>(
      isa<DeclRefExpr, MemberExpr>(E) ? E.getReferencedDeclOfCallee()
                                      : nullptr);
  return Var && Var->getType()->isArithmeticType() &&
                 Var->isUsableInConstantExpressions(Context)
             ? Var
             : nullptr;
}

} // namespace

Term Evaluator::convert(Term Value, QualType From, QualType To) {
  const std::optional<Scalar> Old = scalarOf(From);
  const std::optional<Scalar> New = scalarOf(To);
  if (!Old || !New)
    return unknownOf(To);
  if (*Old == *New || New->Kind == Scalar::Pointer)
    return Value;
  if (New->Kind == Scalar::Float)
    return Old->Kind == Scalar::Float ? Value : integerToFloat(Value);
  if (Old->Kind == Scalar::Float && New->Kind == Scalar::Bool)
    return comparison(BO_NE, Value, floatConstant(Pool, 0), *Old);
  if (Old->Kind == Scalar::Float) {
    const Term Whole = rounded(Value, Rounding::TowardsZero);
    return Whole ? Whole : Heap.derived(applied("integer", Value), *New);
  }
  if (New->Kind == Scalar::Bool)
    return nonZero(Value);
  return wrap(Value, New->Bytes * 8, New->Kind == Scalar::Signed);
}

Term Evaluator::toBase(Term Pointer, const CastExpr &E) {
  const bool Downwards = E.getCastKind() == CK_BaseToDerived;
  QualType Derived = Downwards ? E.getType() : E.getSubExpr()->getType();
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E.path()) {
    if (Step->isVirtual() || typeRef(Derived).bytes() == 0)
      return Heap.derived(applied("virtual base", Pointer), Scalar::pointer());
    Offset += context()
                  .getASTRecordLayout(Derived->getAsCXXRecordDecl())
                  .getBaseClassOffset(Step->getType()->getAsCXXRecordDecl())
                  .getQuantity();
    Derived = Step->getType();
  }
  return Pointer + (Downwards ? -Offset : Offset);
}

Term Evaluator::scalarCast(const CastExpr &E) {
  const Expr *Operand = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (const VarDecl *Named =
            namedConstant(*Operand->IgnoreParens(), context())) {
      // A size that is a constant is still made of a `sizeof`.
      if (!Kernel && Named->getAnyInitializer() && !Named->hasLocalStorage() &&
          Place::of(*Named).isUserCode() &&
          isa<BinaryOperator>(
              Named->getAnyInitializer()->IgnoreParenImpCasts()))
        scalar(Named->getAnyInitializer());
      return constantOf(E);
    }
    return scalar(Operand);
  case CK_LValueToRValueBitCast:
    return load(lvalue(Operand), E.getType(), Operand);
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
    return lvalue(Operand).Address;
  case CK_ToVoid:
    discard(Operand);
    return {};
  case CK_NullToPointer:
    return Pool.constant(0);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return toBase(scalar(Operand), E);
  case CK_Dynamic:
    return dynamicCast(scalar(Operand), E);
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    discard(Operand);
    return {};
  default:
    break;
  }
  if (!scalarOf(Operand->getType())) {
    discard(Operand);
    return {};
  }
  const Term Value = scalar(Operand);
  if (E.getCastKind() == CK_IntegralCast && typeRef(E.getType()).bytes() == 8)
    noteWidening(Value, Operand, /*IntoPointer=*/false);
  if (E.getCastKind() == CK_BitCast && Operand->getType()->isPointerType()) {
    Object *Pointee = soleObject(Value);
    const QualType Old = Operand->getType()->getPointeeType();
    if (E.getType()->isVoidPointerType() && !Old->isVoidType())
      ErasedTypes[Value] = typeRef(Old);
    else if (Pointee && !Pointee->Type && !Kernel && Old->isVoidType() &&
             E.getType()->isPointerType())
      Pointee->Type = typeRef(E.getType()->getPointeeType());
    if (!Kernel && Old->isVoidType())
      noteTensorElements(*this, Value, E.getType()->getPointeeType());
  }
  // Shared addresses are aligned and swizzled as numbers.
  if (Kernel && E.getCastKind() == CK_PointerToIntegral)
    return convert(sharedAddress(Value), Operand->getType(), E.getType());
  if (const Term Pointer = Kernel && E.getCastKind() == CK_IntegralToPointer
                               ? asPointer(Value)
                               : Term())
    return Pointer;
  const Term Result = convert(Value, Operand->getType(), E.getType());
  if (const Scale Known = scaleOf(Value); Known.Sizeof && !Kernel)
    Scales.set(Result, Known);
  return Result;
}

LValue Evaluator::lvalueCast(const CastExpr &E) {
  LValue Result = lvalue(E.getSubExpr());
  switch (E.getCastKind()) {
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    Result.Address = toBase(Result.Address, E);
    return Result;
  case CK_LValueBitCast:
    return {Result.Address};
  case CK_Dynamic:
    return {dynamicCast(Result.Address, E)};
  default:
    return Result;
  }
}

} // namespace cudatidy
