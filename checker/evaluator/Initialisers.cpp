// Builds values in place: aggregates, braced lists and closures.
#include "evaluator/Evaluator.h"
#include "trace/Opaque.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A longer array is left unknown.
constexpr uint64_t MostElements = 64;

} // namespace

void Evaluator::initialise(Term Address, const Expr *Init, QualType Type) {
  // Arguments that Clang could match to no constructor have no type.
  if (Init->getType().isNull())
    giveUp(Gap::Kind::Unparsed, Init);
  else if (Type->isReferenceType())
    poke({Address}, lvalue(Init).Address, Scalar::pointer());
  else if (const std::optional<Scalar> Plain = scalarOf(Type))
    poke({Address}, scalar(Init), *Plain);
  else
    aggregate(Address, Init);
}

void Evaluator::zero(Term Address, QualType Type) {
  const llvm::ArrayRef<Leaf> Parts = leavesOf(Type);
  for (const Leaf &L : Parts)
    poke({Address + L.Offset},
         L.Type.Kind == Scalar::Float ? floatConstant(Pool, 0)
                                      : Pool.constant(0),
         L.Type);
  Object *Whole = Parts.empty() ? soleObject(Address) : nullptr;
  if (!Whole)
    return;
  if (Whole->Held.Elsewhere == Contents::Rest::Undefined &&
      Whole->Size == sizeOfType(Type))
    Whole->Held.Elsewhere = Contents::Rest::Zero;
  else if (Whole->Held.Elsewhere != Contents::Rest::Zero)
    Heap.forget(*Whole, Address - Whole->Address, sizeOfType(Type));
}

void Evaluator::initialiseList(Term Address, QualType Type,
                               llvm::ArrayRef<const Expr *> Inits,
                               const FieldDecl *UnionField) {
  if (const ConstantArrayType *Array = context().getAsConstantArrayType(Type)) {
    if (Inits.size() > MostElements) {
      fillFrom(Address, Address, Type);
      return;
    }
    if (Inits.size() < Array->getZExtSize())
      zero(Address, Type);
    const QualType Element = Array->getElementType();
    for (const auto [I, Init] : llvm::enumerate(Inits))
      initialise(Address + sizeOfType(Element) * static_cast<int64_t>(I), Init,
                 Element);
    return;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record || typeRef(Type).bytes() == 0) {
    fillFrom(unknownOf(context().IntTy), Address, Type);
    return;
  }
  if (llvm::any_of(Inits, llvm::IsaPred<ImplicitValueInitExpr>) &&
      leavesOf(Type).empty())
    zero(Address, Type);
  const llvm::SaveAndRestore Scope(frame().Initialised, Address);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Inits.empty())
        aggregate(Address + context()
                                .getASTRecordLayout(Class)
                                .getBaseClassOffset(
                                    Base.getType()->getAsCXXRecordDecl())
                                .getQuantity(),
                  Inits.consume_front());
  for (const FieldDecl *Field : Record->fields()) {
    if (Inits.empty() || Field->isUnnamedBitField() ||
        (Record->isUnion() && Field != UnionField))
      continue;
    const Expr *Init = Inits.consume_front();
    if (const LValue Part = field({Address}, *Field); Part.isBitField())
      poke(Part, scalar(Init), *scalarOf(Field->getType()));
    else
      initialise(Part.Address, Init, Field->getType());
  }
}

void Evaluator::initialiseClosure(Term Address, const LambdaExpr &Lambda) {
  for (const auto [Field, Init] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    if (Init)
      initialise(field({Address}, *Field).Address, Init, Field->getType());
}

void Evaluator::aggregate(Term Address, const Expr *E) {
  if (!step() || unwrap(*E, [&](const Expr *In) { aggregate(Address, In); }))
    return;
  const QualType Type = E->getType();
  if (isa<StringLiteral>(E)) {
    fillFrom(Address, Address, Type);
  } else if (E->isGLValue()) {
    copyObject({Address}, nullptr, E, Type);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    construct(Address, *Construction);
  } else if (const auto *Invocation = dyn_cast<CallExpr>(E)) {
    call(*Invocation, Address);
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    initialiseList(Address, Type, List->inits(),
                   List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(E)) {
    initialiseList(Address, Type, Parens->getInitExprs(),
                   Parens->getInitializedFieldInUnion());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    initialiseClosure(Address, *Lambda);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    zero(Address, Type);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    conditional(*Choice, [&](const Expr *Arm) {
      Arm->getType()->isVoidType() ? discard(Arm) : aggregate(Address, Arm);
      return Term();
    });
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E)) {
    aggregate(Address, Literal->getInitializer());
  } else if (const auto *Cast = dyn_cast<CastExpr>(E);
             Cast && !scalarOf(Cast->getSubExpr()->getType())) {
    aggregate(Address, Cast->getSubExpr());
  } else if (const auto *Braced = dyn_cast<CXXStdInitializerListExpr>(E)) {
    const Expr *Array = Braced->getSubExpr();
    const TypeRef Whole = typeRef(Array->getType());
    poke({Address}, lvalue(Array).Address, Scalar::pointer());
    poke({Address + Scalar::pointer().Bytes},
         Pool.constant(Whole.bytes()) /
             sizeOfType(context().getAsArrayType(Whole.Type)->getElementType()),
         Scalar::size());
  } else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(E)) {
    copyObject({Address}, nullptr, Copy->getCommonExpr()->getSourceExpr(),
               Type);
  } else {
    if (E->containsErrors())
      giveUp(Gap::Kind::Unparsed, E);
    fillFrom(unknownOf(context().IntTy), Address, Type);
  }
}

} // namespace cudatidy
