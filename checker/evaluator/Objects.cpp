// The lives of class objects: construction, destruction, `new` and `delete`.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The elements of a longer array are neither constructed nor destroyed. The
/// host often has one for each GPU that there may be.
constexpr int64_t MostElements = 8, MostOnHost = 64;

/// The offsets of the elements of \p Type, which need not be an array.
llvm::SmallVector<int64_t, 1> elementOffsets(const TypeRef &Type,
                                             bool OnDevice) {
  const int64_t Stride = Type.element().bytes();
  llvm::SmallVector<int64_t, 1> Offsets;
  if (Stride != 0 &&
      Type.bytes() / Stride <= (OnDevice ? MostElements : MostOnHost))
    for (int64_t At = 0; At < Type.bytes(); At += Stride)
      Offsets.push_back(At);
  return Offsets;
}

bool storesAnything(const CXXConstructExpr &E) {
  return !E.getConstructor()->isTrivial() || E.getNumArgs() != 0 ||
         E.requiresZeroInitialization();
}

} // namespace

void Evaluator::construct(Term Address, const CXXConstructExpr &E) {
  const CXXConstructorDecl *Constructor = E.getConstructor();
  if (E.isElidable())
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(
            E.getArg(0)->IgnoreParenNoopCasts(context()))) {
      aggregate(Address, Made->getSubExpr());
      return;
    }
  if (E.requiresZeroInitialization())
    zero(Address, E.getType());
  if (Constructor->isTrivial() && !summaryOf(*Constructor)) {
    if (E.getNumArgs() == 1)
      copyObject({Address}, nullptr, E.getArg(0), E.getType());
    return;
  }
  const llvm::SmallVector<int64_t, 1> Offsets =
      elementOffsets(typeRef(E.getType()), onDevice());
  if (Offsets.empty()) {
    Call Each = {.Site = &E,
                 .Callee = Constructor,
                 .This = Address,
                 .ResultType = context().VoidTy};
    opaque(Each);
  }
  for (const int64_t Offset : Offsets) {
    Call C = {.Site = &E, .Callee = Constructor, .This = Address + Offset};
    C.ResultType = context().VoidTy;
    evaluateArguments(C, {E.getArgs(), E.getNumArgs()});
    invoke(C);
  }
}

void Evaluator::initialiseMembers(const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl *Class = Constructor.getParent();
  const Term This = frame().This;
  if (Class->isInvalidDecl())
    return;
  const llvm::SaveAndRestore Scope(frame().Initialised, This);
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    LValue Part = {This};
    QualType Type = Init->getInit()->getType();
    if (Init->isBaseInitializer()) {
      if (Init->isBaseVirtual()) {
        if (effects().of(*Init->getInit(), Constructor).UsesCuda)
          gap(Gap::Kind::Statement, Init->getInit());
        continue;
      }
      Part.Address = This + context()
                                .getASTRecordLayout(Class)
                                .getBaseClassOffset(
                                    Init->getBaseClass()->getAsCXXRecordDecl())
                                .getQuantity();
    } else if (Init->isIndirectMemberInitializer()) {
      for (const NamedDecl *Link : Init->getIndirectMember()->chain())
        Part = field(Part, *cast<FieldDecl>(Link));
    } else if (Init->isMemberInitializer()) {
      Part = field(Part, *Init->getMember());
    }
    if (Init->isAnyMemberInitializer())
      Type = Init->getAnyMember()->getType();

    if (const auto *Inherited =
            dyn_cast<CXXInheritedCtorInitExpr>(Init->getInit())) {
      Call C = {.Site = Inherited,
                .Callee = Inherited->getConstructor(),
                .This = Part.Address,
                .ResultType = context().VoidTy};
      for (const ParmVarDecl *Parameter : Constructor.parameters()) {
        const Term Address = addressOf(*Parameter);
        const std::optional<Scalar> Plain = scalarOf(Parameter->getType());
        const bool ByValue = Plain && !Parameter->getType()->isReferenceType();
        C.Values.push_back(ByValue ? peek({Address}, *Plain) : Address);
        C.Arguments.push_back(nullptr);
      }
      invoke(C);
    } else if (Part.isBitField()) {
      poke(Part, scalar(Init->getInit()), *scalarOf(Type));
    } else {
      initialise(Part.Address, Init->getInit(), Type);
    }
  }
  if (Class->isDynamicClass())
    markClass(This, *Class);
}

void Evaluator::destroy(Term Address, QualType Type, const Expr *At) {
  const CXXRecordDecl *Class =
      context().getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Class->getDestructor() || Guard.isFalse())
    return;
  for (const int64_t Offset : elementOffsets(typeRef(Type), onDevice())) {
    Call C = {.Site = At,
              .Callee = Class->getDestructor(),
              .This = Address + Offset,
              .ResultType = context().VoidTy};
    invoke(C);
  }
}

void Evaluator::skipDestructors(Term Address, QualType Type, const Expr *At) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return;
  Heap.escape(Address);
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (!Destructor || !Destructor->isUserProvided() || isInLibrary(*Destructor))
    return;
  lend(Address, At, {});
  for (const VarDecl *Var : effects().of(*Destructor).Variables)
    forget(addressOf(*Var));
}

void Evaluator::destroyMembers(const CXXRecordDecl &Class, Term Address) {
  if (Class.isUnion() || Class.isInvalidDecl())
    return;
  const llvm::SmallVector<const FieldDecl *, 8> Fields(Class.fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    destroy(field({Address}, *Field).Address, Field->getType(), nullptr);
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class.bases()))
    if (!Base.isVirtual())
      destroy(Address +
                  context()
                      .getASTRecordLayout(&Class)
                      .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                      .getQuantity(),
              Base.getType(), nullptr);
}

Term Evaluator::allocate(const CXXNewExpr &E) {
  const QualType Type = E.getAllocatedType();
  const FunctionDecl *Operator = E.getOperatorNew();
  const std::optional<const Expr *> Count = E.getArraySize();
  const Term Bytes =
      Count && *Count ? scalar(*Count) * sizeOfType(Type) : sizeOfType(Type);
  Term Address;
  if (Operator && Place::of(*Operator).isUserCode()) {
    Call C = {.Site = &E, .Callee = Operator, .ResultType = E.getType()};
    C.Values.push_back(Bytes);
    C.Arguments.push_back(nullptr);
    evaluateArguments(C, llvm::to_vector(E.placement_arguments()));
    invoke(C);
    Address = C.Result;
  } else if (E.getNumPlacementArgs() == 1 &&
             E.getPlacementArg(0)->getType()->isPointerType()) {
    Address = scalar(E.getPlacementArg(0));
  } else if (Kernel) {
    Address = Heap.unknown(Scalar::pointer());
  } else {
    Object &Made = Heap.fresh(Space::Heap, Bytes, Guard);
    Made.Type = typeRef(Type);
    Made.Origin = place(&E);
    auto &Event = emit<Allocation>(&E);
    Event.Function = Count ? "new[]" : "new";
    Event.Made = &Made;
    Event.From = Family::New;
    Address = Made.Address;
  }
  if (Address && E.getInitializer())
    initialiseNew(Address, E);
  return Address;
}

void Evaluator::initialiseNew(Term Address, const CXXNewExpr &E) {
  // Unlike a variable, the object may lie in memory that other threads see.
  // A constructor's summary records what it does by itself.
  const CXXConstructExpr *Built = E.getConstructExpr();
  const bool Stores =
      Kernel && (!Built || (storesAnything(*Built) &&
                            !summaryOf(*Built->getConstructor())));
  if (E.isArray()) {
    if (Stores)
      invalidate(Address, &E);
    else if (Object *Array = soleObject(Address))
      Heap.forget(*Array);
    return;
  }
  const QualType Type = E.getAllocatedType();
  const llvm::SmallVector<Access *, 2> Writes =
      access({Address}, Access::Mode::Write, Type, Stores ? &E : nullptr);
  initialise(Address, E.getInitializer(), Type);
  for (Access *A : Writes)
    A->Value = digest(Address, Type);
}

void Evaluator::deallocate(const CXXDeleteExpr &E) {
  const Term Pointer = scalar(E.getArgument());
  const FunctionDecl *Operator = E.getOperatorDelete();
  const CXXRecordDecl *Class = E.getDestroyedType().isNull()
                                   ? nullptr
                                   : E.getDestroyedType()->getAsCXXRecordDecl();
  const FunctionDecl *Destructor =
      Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
          ? Class->getDestructor()
          : nullptr;
  branch(
      settled(nonZero(Pointer)),
      [&] {
        Call Destroy = {.Site = &E,
                        .Callee = Destructor,
                        .This = Pointer,
                        .ResultType = context().VoidTy};
        if (Destructor && E.isArrayForm())
          invalidate(Pointer, &E);
        else if (Destructor)
          dispatch(Destroy);
        if (Operator && Place::of(*Operator).isUserCode()) {
          Call C = {.Site = &E, .Callee = Operator, .ResultType = E.getType()};
          C.Values.push_back(Pointer);
          C.Arguments.push_back(E.getArgument());
          invoke(C);
        } else if (!Kernel) {
          auto &Event = emit<Release>(&E);
          Event.Function = E.isArrayForm() ? "delete[]" : "delete";
          Event.Pointer = Pointer;
          Event.By = Family::New;
        }
      },
      [] {});
}

bool Evaluator::emplace(Term Address, QualType Type, const Call &C) {
  const auto [Known, IsNew] = Builders.try_emplace(C.Callee);
  if (IsNew)
    Known->second = builderOf(*C.Callee, Type);
  if (!Known->second)
    return false;
  Call Build = {.Site = C.Site,
                .Callee = Known->second,
                .Values = {Address},
                .ResultType = Known->second->getReturnType()};
  Build.Values.append(C.Values);
  Build.Arguments.resize(Build.Values.size());
  follow(*Build.Callee, Build);
  return true;
}

} // namespace cudatidy
