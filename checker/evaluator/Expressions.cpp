// Dispatches on the kind of an expression and on its value category.
#include "evaluator/Evaluator.h"
#include "trace/Opaque.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

using namespace clang;

namespace cudatidy {
namespace {

/// The expression that \p E stands for, with nothing added.
const Expr *transparent(const Expr &E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return Paren->getSubExpr();
  if (const auto *Constant = dyn_cast<ConstantExpr>(&E))
    return Constant->getSubExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&E))
    return Parameter->getReplacement();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E))
    return Bound->getSubExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (const auto *Choice = dyn_cast<ChooseExpr>(&E))
    return Choice->getChosenSubExpr();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(&E))
    return Property->getResultExpr();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_Extension)
    return Unary->getSubExpr();
  if (const auto *List = dyn_cast<InitListExpr>(&E);
      List && List->isSemanticForm() && List->isTransparent())
    return List->getInit(0);
  return nullptr;
}

} // namespace

Place Evaluator::place(const Stmt *At) const {
  const Frame &Current = Frames.back();
  if (Current.Outside.isValid())
    return Current.Outside;
  if (!At)
    return Current.Function ? Place{&context().getSourceManager(),
                                    Current.Function->getEndLoc()}
                            : Place{};
  return {&context().getSourceManager(), At->getSourceRange()};
}

bool Evaluator::unwrap(const Expr &E,
                       llvm::function_ref<void(const Expr *)> Inner) {
  if (const Expr *Same = transparent(E)) {
    Inner(Same);
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&E)) {
    // What a library's default does is told at the call that uses it.
    const llvm::SaveAndRestore Scope(frame().Outside);
    if (!frame().Outside.isValid() &&
        !Place::of(*Argument->getParam()).isUserCode())
      frame().Outside = {&context().getSourceManager(),
                         Argument->getUsedLocation()};
    Inner(Argument->getExpr());
  } else if (const auto *Full = dyn_cast<ExprWithCleanups>(&E)) {
    const size_t Keep = frame().Temporaries.size();
    Inner(Full->getSubExpr());
    runCleanups(&Frame::Temporaries, Keep);
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E)) {
    const Term Outer = frame().This;
    frame().This = frame().Initialised ? frame().Initialised : Outer;
    Inner(Default->getExpr());
    frame().This = Outer;
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(&E);
             Comma && Comma->isCommaOp()) {
    discard(Comma->getLHS());
    Inner(Comma->getRHS());
  } else if (const auto *Block = dyn_cast<StmtExpr>(&E);
             Block && !Block->getSubStmt()->body_empty()) {
    for (const Stmt *S : llvm::drop_end(Block->getSubStmt()->body()))
      execute(S);
    if (const auto *Last = dyn_cast<Expr>(Block->getSubStmt()->body_back()))
      Inner(Last);
    else
      execute(Block->getSubStmt()->body_back());
  } else {
    return false;
  }
  return true;
}

Term Evaluator::unknownOf(QualType Type) {
  return Heap.unknown(scalarOf(Type).value_or(Scalar::integer()));
}

Term Evaluator::constantOf(const Expr &E) {
  Expr::EvalResult Result;
  if (!E.isValueDependent() && E.EvaluateAsRValue(Result, context())) {
    if (Result.Val.isInt() && Result.Val.getInt().getBitWidth() <= 64)
      return Pool.constant(
          Result.Val.getInt().isSigned()
              ? Result.Val.getInt().getSExtValue()
              : static_cast<int64_t>(Result.Val.getInt().getZExtValue()));
    if (Result.Val.isFloat()) {
      llvm::APFloat Value = Result.Val.getFloat();
      bool Inexact = false;
      Value.convert(llvm::APFloat::IEEEdouble(),
                    llvm::APFloat::rmNearestTiesToEven, &Inexact);
      return floatConstant(Pool, Value.convertToDouble());
    }
    if (Result.Val.isLValue() && Result.Val.isNullPointer())
      return Pool.constant(0);
  }
  return unknownOf(E.getType());
}

Term Evaluator::sizeOfType(QualType Type) {
  if (const int64_t Bytes = typeRef(Type).bytes())
    return Pool.constant(Bytes);
  if (const VariableArrayType *Array = context().getAsVariableArrayType(Type);
      Array && Array->getSizeExpr())
    return scalar(Array->getSizeExpr()) * sizeOfType(Array->getElementType());
  return Type->isVoidType() || Type->isFunctionType()
             ? Pool.constant(1)
             : Heap.unknown(Scalar::size());
}

Term Evaluator::evaluate(const Expr *E) {
  if (E->isGLValue())
    return lvalue(E).Address;
  if (E->getType()->isVoidType() || scalarOf(E->getType()))
    return scalar(E);
  const Term Address = temporary(E->getType());
  aggregate(Address, E);
  scheduleCleanup(frame().Temporaries, Address, E->getType());
  return Address;
}

void Evaluator::discard(const Expr *E) {
  if (!unwrap(*E, [&](const Expr *Inner) { discard(Inner); }))
    evaluate(E);
}

Term Evaluator::conditional(const AbstractConditionalOperator &E,
                            llvm::function_ref<Term(const Expr *)> Arm) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&E)) {
    const Term Common = evaluate(Short->getCommon());
    frame().Shared[Short->getOpaqueValue()] = Common;
  }
  const Term Holds = condition(E.getCond());
  Term Then;
  Term Else;
  branch(
      Holds, [&] { Then = Arm(E.getTrueExpr()); },
      [&] { Else = Arm(E.getFalseExpr()); });
  if (Then && Else)
    return select(Holds, Then, Else);
  return Then ? Then : Else;
}

Term Evaluator::scalar(const Expr *E) {
  Term Result;
  if (step() && !unwrap(*E, [&](const Expr *Inner) { Result = scalar(Inner); }))
    Result = E->isGLValue() ? load(lvalue(E), E->getType(), E)
                            : scalarExpression(*E);
  if (Result)
    return Result;
  return E->getType()->isVoidType() ? Pool.constant(0)
                                    : unknownOf(E->getType());
}

Term Evaluator::scalarExpression(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return scalarCast(*Cast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binary(*Binary);
  if (const auto *Invocation = dyn_cast<CallExpr>(&E))
    return call(*Invocation, {});
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E))
    return conditional(*Choice, [&](const Expr *Arm) { return scalar(Arm); });
  switch (E.getStmtClass()) {
  case Stmt::UnaryOperatorClass:
    return unary(cast<UnaryOperator>(E));
  case Stmt::CXXThisExprClass:
    return thisPointer();
  case Stmt::CXXNewExprClass:
    return allocate(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    deallocate(cast<CXXDeleteExpr>(E));
    return {};
  case Stmt::CXXThrowExprClass:
    executeThrow(cast<CXXThrowExpr>(E));
    return {};
  case Stmt::OpaqueValueExprClass:
    return frame().Shared.lookup(&cast<OpaqueValueExpr>(E));
  case Stmt::ArrayInitIndexExprClass:
    return frame().ArrayIndex;
  case Stmt::MemberExprClass:
    if (isa<FieldDecl>(cast<MemberExpr>(E).getMemberDecl()))
      return load(member(cast<MemberExpr>(E)), E.getType(), &E);
    return constantOf(E);
  case Stmt::InitListExprClass:
    if (cast<InitListExpr>(E).getNumInits() == 1)
      return scalar(cast<InitListExpr>(E).getInit(0));
    return constantOf(E);
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto &Query = cast<UnaryExprOrTypeTraitExpr>(E);
    if (Query.getKind() == UETT_SizeOf &&
        Query.getTypeOfArgument()->isVariableArrayType())
      return sizeOfType(Query.getTypeOfArgument());
    const Term Value = constantOf(E);
    if (!Kernel && Query.getKind() == UETT_SizeOf)
      Scales.set(Value, {&Query, typeRef(Query.getTypeOfArgument())});
    return Value;
  }
  default:
    if (E.containsErrors())
      giveUp(Gap::Kind::Unparsed, &E);
    return constantOf(E);
  }
}

LValue Evaluator::field(LValue Base, const FieldDecl &Field) {
  const RecordDecl *Record = Field.getParent();
  if (Record->isInvalidDecl() || Field.isInvalidDecl())
    return {Heap.unknown(Scalar::pointer())};
  const ASTRecordLayout &Layout = context().getASTRecordLayout(Record);
  const auto Offset =
      static_cast<int64_t>(Layout.getFieldOffset(Field.getFieldIndex()) / 8);
  // In a packed record the compiler splits the access as far as it must.
  const int64_t Outer = Base.Alignment != 0
                            ? Base.Alignment
                            : Layout.getAlignment().getQuantity();
  if (!Field.isBitField())
    return {Base.Address + Offset, std::gcd(Outer, Offset), Base.Member};
  // It is reached through a unit of its type, unless packing puts it across
  // two.
  const uint64_t First = Layout.getFieldOffset(Field.getFieldIndex());
  const uint64_t Unit = context().getTypeSize(Field.getType());
  const unsigned Bits = Field.getBitWidthValue();
  const uint64_t Skipped =
      First % ((First % Unit) + Bits <= Unit ? Unit : CHAR_BIT);
  return {Base.Address + static_cast<int64_t>((First - Skipped) / CHAR_BIT), 1,
          Base.Member, static_cast<unsigned>(Skipped), Bits};
}

LValue Evaluator::member(const MemberExpr &E) {
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field) {
    discard(E.getBase());
    return {addressOf(*E.getMemberDecl())};
  }
  if (Kernel && isThreadIndex(*E.getBase()) && Field->getFieldIndex() < 3)
    Kernel->UsesThreadAxis[Field->getFieldIndex()] = true;
  const LValue Result = field(
      E.isArrow() ? LValue{scalar(E.getBase())} : lvalue(E.getBase()), *Field);
  if (!Field->getType()->isReferenceType())
    return Result;
  return {load(Result, context().VoidPtrTy, &E)};
}

LValue Evaluator::subscript(const ArraySubscriptExpr &E) {
  const auto *Decay = dyn_cast<ImplicitCastExpr>(E.getBase()->IgnoreParens());
  LValue Result;
  if (Decay && Decay->getCastKind() == CK_ArrayToPointerDecay) {
    const Expr *Array = Decay->getSubExpr()->IgnoreParens();
    Result = lvalue(Array);
    if (Result.Alignment != 0)
      Result.Alignment =
          std::gcd(Result.Alignment, typeRef(E.getType()).bytes());
    // An array of one element often stands for a flexible one, and a union's
    // members are views of each other.
    const auto *Member = dyn_cast<MemberExpr>(Array);
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    const int64_t Bytes = typeRef(Array->getType()).bytes();
    if (Field && !Field->getParent()->isUnion() &&
        Bytes > typeRef(E.getType()).bytes())
      Result.Member = {Field, Result.Address, Bytes};
  } else if (E.getBase()->getType()->isPointerType()) {
    Result.Address = scalar(E.getBase());
  } else {
    Result = lvalue(E.getBase());
  }
  Result.Address =
      advance(Result.Address, E.getType(), scalar(E.getIdx()), E.getIdx());
  return Result;
}

LValue Evaluator::lvalue(const Expr *E) {
  LValue Result;
  Term Unused;
  if (!step() ||
      unwrap(*E, [&](const Expr *Inner) { Result = lvalue(Inner); })) {
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(E);
             Reference && !isa<EnumConstantDecl>(Reference->getDecl())) {
    const auto *Function = dyn_cast<FunctionDecl>(Reference->getDecl());
    Result.Address =
        Function ? code(*Function, E) : addressOf(*Reference->getDecl());
  } else if (!E->isGLValue()) {
    Result.Address = temporary(E->getType());
    initialise(Result.Address, E, E->getType());
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Result = member(*Member);
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    Result = subscript(*Element);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    Result = lvalueCast(*Cast);
  } else if (const auto *Invocation = dyn_cast<CallExpr>(E)) {
    Result.Address = call(*Invocation, {});
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      Result.Address = scalar(Unary->getSubExpr());
    else if (Unary->isIncrementDecrementOp())
      Result = increment(*Unary, Unused);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E);
             Binary && Binary->isAssignmentOp()) {
    Result = assignment(*Binary, Unused);
  } else if (Binary && Binary->isPtrMemOp()) {
    Result.Address = pointedMember(*Binary);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    Result.Address = conditional(*Choice, [&](const Expr *Arm) {
      return Arm->isGLValue() ? lvalue(Arm).Address : (discard(Arm), Term());
    });
  } else if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Result = lvalue(Made->getSubExpr());
    scheduleCleanup(Made->getExtendingDecl() ? frame().Cleanups
                                             : frame().Temporaries,
                    Result.Address, Made->getType());
  } else if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E)) {
    Result.Address = frame().Shared.lookup(Shared);
    if (!Result.Address && Shared->getSourceExpr())
      Result = lvalue(Shared->getSourceExpr());
  } else if (isa<StringLiteral, PredefinedExpr>(E)) {
    Object &Text = Heap.lasting(Kernel ? Space::Constant : Space::Static,
                                sizeOfType(E->getType()));
    Text.Type = typeRef(E->getType());
    Text.Origin = place(E);
    Result.Address = Text.Address;
  } else if (E->containsErrors()) {
    giveUp(Gap::Kind::Unparsed, E);
  }
  if (!Result.Address)
    Result.Address = Heap.unknown(Scalar::pointer());
  return Result;
}

} // namespace cudatidy
