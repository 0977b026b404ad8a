// C++'s built-in operators.
//
// Unsigned and narrow arithmetic wraps. Signed arithmetic does not, since its
// overflow is undefined: that is reported where the result is widened.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {
namespace {

Term integerOperation(BinaryOperatorKind Kind, Term A, Term B) {
  switch (Kind) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return A / B;
  case BO_Rem:
    return A % B;
  case BO_Shl:
    return shiftLeft(A, B);
  case BO_Shr:
    return shiftRight(A, B);
  case BO_And:
    return bitAnd(A, B);
  case BO_Or:
    return bitOr(A, B);
  case BO_Xor:
    return bitXor(A, B);
  default:
    return {};
  }
}

} // namespace

Term Evaluator::fit(Term Value, Scalar Type, const Expr *Operation) {
  if (Type.Kind == Scalar::Signed && Type.Bytes >= 4)
    return Value;
  const Term Wrapped = wrap(Value, Type.Bytes * 8, Type.Kind == Scalar::Signed);
  if (Value.constant() && Wrapped != Value)
    Overflowed[Operation] = Value;
  else if (!Overflowed.empty())
    Overflowed.erase(Operation);
  return Wrapped;
}

void Evaluator::noteWidening(Term Value, const Expr *Operand,
                             bool IntoPointer) {
  const std::optional<Scalar> Type = scalarOf(Operand->getType());
  if (!Type || !Type->isInteger() || Type->Bytes != 4 || Guard.isFalse() ||
      frame().Outside.isValid() || Value.has(OnData | OnInexact))
    return;
  const bool Wrapped =
      (Value.is(Op::Wrap) || Value.is(Op::WrapSigned)) && Value.value() == 32;
  Term Exact = Wrapped ? Value[0] : Value;
  if (const Term Constant = Overflowed.lookup(Operand->IgnoreParens()))
    Exact = Constant;
  // An unsigned product of sizes wraps as it is put in an `int`.
  for (const auto &[Part, Factor] : Linear(Exact).Parts)
    if (IntoPointer && Part.is(Op::WrapSigned) && Part.value() == 32 &&
        Part[0].has(OnInput) && Part[0].has(OnBlock) &&
        Linear(Part[0]).Constant == 0)
      Exact = Exact + (Part[0] - Part) * Factor;
  // A lone value is not arithmetic, and an unknown on the host is moderate.
  const bool Computed = Exact.is(Op::Sum) || Exact.is(Op::Product) ||
                        Exact.is(Op::Const) || Exact.is(Op::Select);
  const bool Counts = Kernel && !IntoPointer && Type->Kind == Scalar::Signed &&
                      Exact.symbol() && Exact.symbol()->Kind == Role::Carried;
  if (!Counts && (!Computed || Exact.range().High <= Type->range().High))
    return;
  auto &Event = emit<Widening>(Operand);
  Event.Exact = Exact;
  Event.Fits = Type->range();
  Event.Type = typeRef(Operand->getType());
  Event.IntoPointer = IntoPointer;
  Event.Operand = Operand;
}

Term Evaluator::advance(Term Pointer, QualType Pointee, Term Index,
                        const Expr *IndexExpression) {
  noteWidening(Index, IndexExpression, /*IntoPointer=*/true);
  return Pointer + Index * sizeOfType(Pointee);
}

Term Evaluator::comparison(BinaryOperatorKind Kind, Term A, Term B,
                           Scalar Type) {
  if (Kind == BO_GT || Kind == BO_LE)
    std::swap(A, B);
  const bool Equality = BinaryOperator::isEqualityOp(Kind);
  Term Holds;
  if (Type.Kind == Scalar::Float) {
    Holds = fractionIsLess(A, B);
    if (Holds && Equality)
      Holds = both(negation(Holds), negation(fractionIsLess(B, A)));
    else if (!Holds && Equality && A == B)
      Holds = Pool.truth(true);
    else if (!Holds)
      Holds = Heap.derived(Equality ? appliedToSet("==", {A, B})
                                    : applied("<", {A, B}),
                           Scalar::boolean());
  } else if (Equality) {
    const Object *First =
        Type.Kind == Scalar::Pointer ? soleObject(A) : nullptr;
    const Object *Second = First ? soleObject(B) : nullptr;
    const bool Distinct = Second && First != Second &&
                          First->Where != Space::Unknown &&
                          Second->Where != Space::Unknown;
    Holds = Distinct ? Pool.truth(false) : equal(A, B);
  } else {
    Holds = Type.Kind == Scalar::Unsigned ? lessUnsigned(A, B) : less(A, B);
  }
  return Kind == BO_NE || Kind == BO_GE || Kind == BO_LE ? negation(Holds)
                                                         : Holds;
}

Term Evaluator::operate(BinaryOperatorKind Kind, Term A, Term B, QualType Type,
                        const BinaryOperator &E) {
  const QualType Left = E.getLHS()->getType();
  const QualType Right = E.getRHS()->getType();
  if (Left->isPointerType() && Right->isPointerType())
    return (A - B) / sizeOfType(Left->getPointeeType());
  if (Left->isPointerType())
    return Kind == BO_Add ? advance(A, Left->getPointeeType(), B, E.getRHS())
                          : A - B * sizeOfType(Left->getPointeeType());
  if (Right->isPointerType())
    return advance(B, Right->getPointeeType(), A, E.getLHS());

  const std::optional<Scalar> Result = scalarOf(Type);
  if (!Result)
    return {};
  if (Result->Kind == Scalar::Float)
    return floatArithmetic(BinaryOperator::getOpcodeStr(Kind).front(), A, B);
  // Terms are signed, so they cannot divide what needs all 64 bits.
  if (Result->Kind == Scalar::Unsigned && A.range().High < 0 &&
      (Kind == BO_Div || Kind == BO_Rem || Kind == BO_Shr))
    return constantOf(E);
  const Term Value = integerOperation(Kind, A, B);
  if (Value && Kind == BO_Shl)
    return wrap(Value, Result->Bytes * 8, Result->Kind == Scalar::Signed);
  if (!Value)
    return {};
  const Term Fitted = fit(Value, *Result, &E);
  if (!Kernel)
    Scales.combine(Fitted, A, B, E);
  return Fitted;
}

Term Evaluator::logical(const BinaryOperator &E) {
  const bool IsAnd = E.getOpcode() == BO_LAnd;
  const Term Left = condition(E.getLHS());
  Term Right = Pool.truth(IsAnd);
  branch(
      IsAnd ? Left : negation(Left), [&] { Right = condition(E.getRHS()); },
      [] {});
  return IsAnd ? both(Left, Right) : either(Left, Right);
}

Term Evaluator::binary(const BinaryOperator &E) {
  if (E.isLogicalOp())
    return logical(E);
  if (E.isAssignmentOp()) {
    Term Stored;
    assignment(E, Stored);
    return Stored;
  }
  const std::optional<Scalar> Operands = scalarOf(E.getLHS()->getType());
  const Term A = evaluate(E.getLHS());
  const Term B = evaluate(E.getRHS());
  if (!Operands || isAbandoning() || E.isPtrMemOp() || E.getOpcode() == BO_Cmp)
    return {};
  if (E.isComparisonOp())
    return comparison(E.getOpcode(), A, B, *Operands);
  return operate(E.getOpcode(), A, B, E.getType(), E);
}

LValue Evaluator::assignment(const BinaryOperator &E, Term &Stored) {
  const QualType Type = E.getLHS()->getType();
  if (!scalarOf(Type)) {
    const LValue Whole = lvalue(E.getLHS());
    copyObject(Whole, E.getLHS(), E.getRHS(), Type);
    return Whole;
  }
  Stored = scalar(E.getRHS());
  const LValue Destination = lvalue(E.getLHS());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    const QualType Wide = Compound->getComputationResultType();
    const Term Old = convert(load(Destination, Type, E.getLHS()), Type,
                             Compound->getComputationLHSType());
    const Term New =
        operate(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()), Old,
                Stored, Wide, E);
    Stored = New ? convert(New, Wide, Type) : unknownOf(Type);
  }
  store(Destination, Stored, Type, E.getLHS());
  return Destination;
}

LValue Evaluator::increment(const UnaryOperator &E, Term &Before) {
  const Expr *Operand = E.getSubExpr();
  const QualType Type = Operand->getType();
  const Scalar Kind = scalarOf(Type).value_or(Scalar::integer());
  const LValue Destination = lvalue(Operand);
  Before = load(Destination, Type, Operand);
  const int64_t Direction = E.isIncrementOp() ? 1 : -1;
  Term After;
  if (Kind.Kind == Scalar::Pointer)
    After = Before + sizeOfType(Type->getPointeeType()) * Direction;
  else if (Kind.Kind == Scalar::Float)
    After = floatArithmetic(
        '+', Before, floatConstant(Pool, static_cast<double>(Direction)));
  else
    After = fit(Before + Direction, Kind, &E);
  store(Destination, After, Type, Operand);
  return Destination;
}

Term Evaluator::unary(const UnaryOperator &E) {
  if (E.getOpcode() == UO_AddrOf)
    return E.getType()->isMemberPointerType() ? pointerToMember(*E.getSubExpr())
                                              : lvalue(E.getSubExpr()).Address;
  if (E.isIncrementDecrementOp()) {
    Term Before;
    const LValue Variable = increment(E, Before);
    return E.isPostfix()
               ? Before
               : peek(Variable, scalarOf(E.getType()).value_or(Scalar{}));
  }
  const Term Operand = evaluate(E.getSubExpr());
  const std::optional<Scalar> Type = scalarOf(E.getType());
  if (!Type)
    return {};
  switch (E.getOpcode()) {
  case UO_Plus:
    return Operand;
  case UO_Minus:
    return Type->Kind == Scalar::Float
               ? floatArithmetic('-', floatConstant(Pool, 0), Operand)
               : fit(Operand * -1, *Type, &E);
  case UO_Not:
    return fit(Operand * -1 - 1, *Type, &E);
  case UO_LNot:
    return equal(Operand, 0);
  default:
    return {};
  }
}

} // namespace cudatidy
