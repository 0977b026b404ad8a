// Calls: a function is summarised, entered, or else opaque.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"
#include "frontend/CudaDecls.h"
#include "summaries/Export.h"
#include "trace/Opaque.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr size_t DeepestCall = 48;

void collectLabels(const Stmt *S, std::vector<const LabelDecl *> &Labels) {
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    Labels.push_back(Label->getDecl());
  for (const Stmt *Child : S->children())
    if (Child && !isa<Expr>(Child))
      collectLabels(Child, Labels);
}

/// Whether a callee may change what a parameter of type \p Type leads to.
bool isWritable(QualType Type) {
  return (Type->isPointerType() || Type->isReferenceType()) &&
         !Type->getPointeeType().isConstQualified();
}

bool isCallable(const Expr *Argument) {
  if (!Argument)
    return false;
  const QualType Type = Argument->getType();
  return Type->isFunctionType() || Type->isFunctionPointerType() ||
         (Type->getAsCXXRecordDecl() && Type->getAsCXXRecordDecl()->isLambda());
}

QualType parameterType(const Call &C, size_t Index) {
  if (C.Callee && Index < C.Callee->getNumParams())
    return C.Callee->getParamDecl(Index)->getType();
  return C.Arguments[Index] ? C.Arguments[Index]->getType() : QualType();
}

} // namespace

void Evaluator::evaluateArguments(Call &C,
                                  llvm::ArrayRef<const Expr *> Arguments) {
  for (const Expr *Argument : Arguments) {
    C.Values.push_back(evaluate(Argument));
    C.Arguments.push_back(Argument);
  }
}

Term Evaluator::valueOf(const Call &C, size_t Index) {
  const Expr *Argument = C.Arguments[Index];
  if (!Argument || (!Argument->isGLValue() && scalarOf(Argument->getType())))
    return C.Values[Index];
  const QualType Type = Argument->getType();
  if (scalarOf(Type))
    return load({C.Values[Index]}, Type, Argument);
  if (Type->isFunctionType() || Type->isArrayType())
    return C.Values[Index];
  const Term Whole = digest(C.Values[Index], Type);
  for (Access *A :
       access({C.Values[Index]}, Access::Mode::Read, Type, Argument))
    A->Value = Whole;
  return Whole;
}

Term Evaluator::call(const CallExpr &E, Term Destination) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E)) {
    launchExpression(*Launch);
    return {};
  }
  Call C = {.Site = &E, .Callee = E.getDirectCallee()};
  C.ResultType = E.isGLValue() ? context().getLValueReferenceType(E.getType())
                               : E.getType();
  C.Destination = Destination;
  llvm::ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(E.getCallee()->IgnoreParenImpCasts());

  if (Method && isa<CXXOperatorCallExpr>(E) &&
      !Method->isExplicitObjectMemberFunction())
    C.ThisArgument = Arguments.consume_front();
  else if (Method && Member)
    C.ThisArgument = Member->getBase();
  if (C.ThisArgument && Method->isTrivial() && Arguments.size() == 1 &&
      !C.ThisArgument->getType()->isPointerType() && !summaryOf(*Method)) {
    const LValue To = lvalue(C.ThisArgument);
    copyObject(To, C.ThisArgument, Arguments[0], C.ThisArgument->getType());
    return To.Address;
  }
  if (C.ThisArgument)
    C.This = evaluate(C.ThisArgument);

  if (!C.Callee) {
    const bool Plain = E.getCallee()->getType()->isPointerType();
    const Term Pointer = Plain ? scalar(E.getCallee()) : Term();
    evaluateArguments(C, Arguments);
    if (!isa<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens()))
      Plain ? callThroughPointer(C, Pointer) : opaque(C);
    return C.Result;
  }
  evaluateArguments(C, Arguments);
  if (Method && Method->isVirtual() && C.This &&
      !(Member && Member->hasQualifier())) {
    const FunctionDecl *Override = dispatch(*Method, C);
    if (!Override) {
      opaque(C);
      return C.Result;
    }
    C.Callee = Override;
  }
  invoke(C);
  return C.Result;
}

void Evaluator::callThroughPointer(Call &C, Term Pointer) {
  Term Result;
  for (const Target &T : resolve(Pointer)) {
    if (!T.Pointee)
      continue;
    Call One = C;
    const auto *Function = dyn_cast_if_present<FunctionDecl>(T.Pointee->Decl);
    branch(
        T.Condition,
        [&] {
          if (Function)
            emit<IndirectCall>(C.Site).Code = T.Pointee;
          if (Function && T.Pointee->OnDevice == onDevice() &&
              &Function->getASTContext() == &context())
            One.Callee = Function;
          One.Callee ? invoke(One) : opaque(One);
        },
        [] {});
    if (One.Result)
      Result = Result ? select(T.Condition, One.Result, Result) : One.Result;
  }
  C.Result = Result;
}

Summary Evaluator::summaryOf(const FunctionDecl &Callee) {
  const auto [Known, IsNew] = Summaries.try_emplace(&Callee);
  if (IsNew)
    Known->second = findSummary(Callee);
  return Known->second;
}

const View &Evaluator::side() const {
  return Kernel ? *Kernel->Device : Run.Source->host();
}

bool Evaluator::shouldEnter(const FunctionDecl &Definition) {
  const auto [Known, IsNew] = Enterable.try_emplace(&Definition);
  if (IsNew)
    Known->second =
        !Definition.isInvalidDecl() && !Definition.isDependentContext() &&
        !side().Mistyped.contains(&Definition) &&
        (Place::of(Definition).isUserCode() || isWorthEntering(Definition));
  return Known->second && Frames.size() < DeepestCall &&
         llvm::count_if(
             Frames,
             [&](const Frame &F) { return F.Function == &Definition; }) < 2;
}

void Evaluator::invoke(Call &C) {
  if (Guard.isFalse() || !step())
    return;
  if (const Summary Summarise = summaryOf(*C.Callee))
    if (Summarise(*this, C))
      return;
  const FunctionDecl *Definition = nullptr;
  if (C.Callee->getBody(Definition) && shouldEnter(*Definition))
    enter(*Definition, C);
  else if (C.Callee->isNoReturn())
    abortIf(Pool.truth(true), C.Site);
  else if (isPureLibraryFunction(*C.Callee))
    pure(C);
  else
    opaque(C);
}

void Evaluator::bindParameters(const FunctionDecl &Definition, const Call &C) {
  for (const auto [I, Parameter] : llvm::enumerate(Definition.parameters())) {
    const QualType Type = Parameter->getType();
    const std::optional<Scalar> Plain = scalarOf(Type);
    Term Address =
        I < C.Values.size() ? C.Values[I] : unknownArgument(*Parameter);
    if (Plain && !Type->isReferenceType()) {
      const Term Value = Address;
      Address = local(Type, Parameter).Address;
      poke({Address}, Value, *Plain);
    } else if (Object *Copy = Plain ? nullptr : soleObject(Address);
               Copy && Copy->Name.empty()) {
      Copy->Name = Parameter->getNameAsString();
      Copy->Origin = Place::of(*Parameter);
    }
    frame().Variables[Parameter] = Address;
  }
}

void Evaluator::enter(const FunctionDecl &Definition, Call &C) {
  const bool IsUserCode = Place::of(Definition).isUserCode();
  const Place From = place(C.Site);
  const CallSite *Via = frame().Via;
  CallSite *Link = nullptr;
  if (IsUserCode && C.Site)
    Via = Link = &Run.CallSites.emplace_back(From, &Definition, Via,
                                             Definition.getNameAsString());
  if (side().Broken.contains(&Definition))
    giveUp();

  const Term Entry = Guard;
  const Jumps Before = Pending;
  Frame &New = Frames.emplace_back();
  New.Function = &Definition;
  New.Context = &Definition.getASTContext();
  New.Via = Via;
  New.Outside = IsUserCode && !Definition.isImplicit() ? Place() : From;
  New.This = C.This;
  const QualType ResultType = Definition.getReturnType();
  const std::optional<Scalar> Plain = scalarOf(ResultType);
  if (!ResultType->isVoidType())
    New.Result =
        C.Destination && !Plain
            ? C.Destination
            : temporary(ResultType->isReferenceType() ? context().VoidPtrTy
                                                      : ResultType);
  bindParameters(Definition, C);

  New.Return = Pending.size();
  Pending.push_back(Pool.truth(false));
  std::vector<const LabelDecl *> Labels;
  if (IsUserCode)
    collectLabels(Definition.getBody(), Labels);
  for (const LabelDecl *Label : Labels) {
    New.Labels[Label] = Pending.size();
    Pending.push_back(Pool.truth(false));
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    initialiseMembers(*Constructor);
  if (!side().Mistyped.contains(&Definition))
    execute(Definition.getBody());

  const bool Returns = !Guard.isFalse() || !Pending[New.Return].isFalse();
  Pending.truncate(Before.size());
  if (Returns)
    rejoin(Entry, Before);
  runCleanups(&Frame::Temporaries, 0);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    destroyMembers(*Destructor->getParent(), C.This);
  if (IsUserCode && !Kernel && Steps <= StepLimit)
    Run.Entered.insert(&Definition);
  if (Link && !Kernel)
    Link->Returns = both(Guard, Facts);
  C.Result = Plain && Returns ? peek({New.Result}, *Plain) : New.Result;
  Frames.pop_back();
}

void Evaluator::pure(Call &C) {
  llvm::SmallVector<Term, 8> Operands;
  const bool Builds = isa<CXXConstructorDecl>(C.Callee);
  if (C.This && C.ThisArgument && !Builds) {
    const QualType Type = C.ThisArgument->getType();
    Call Object = {.Values = {C.This}, .Arguments = {C.ThisArgument}};
    Operands.push_back(Type->isPointerType()
                           ? digest(C.This, Type->getPointeeType())
                           : valueOf(Object, 0));
  }
  for (size_t I = 0; I < C.Values.size(); ++I)
    Operands.push_back(valueOf(C, I));
  const Term Seed = Operands.empty()
                        ? Heap.unknown(Scalar::integer())
                        : applied(C.Callee->getNameAsString(), Operands);
  if (const std::optional<Scalar> Plain = scalarOf(C.ResultType))
    C.Result = Heap.derived(Seed, *Plain);
  else if (Builds)
    fillFrom(Seed, C.This,
             cast<CXXMethodDecl>(C.Callee)->getFunctionObjectParameterType());
  else if (C.Destination)
    fillFrom(Seed, C.Destination, C.ResultType);
}

void Evaluator::forgetGlobals() {
  llvm::SmallVector<Object *, 8> Exposed;
  for (const auto &[Decl, Address] : GlobalAddresses) {
    Object *Global = Address.symbol()->Pointee;
    const auto *Var = cast<VarDecl>(Decl);
    // A call back into this file may set up a pointer that is private to it.
    if ((Var->isExternallyVisible() || !Var->getType()->isArithmeticType()) &&
        !Var->isStaticLocal() && Global->Where == Space::Static &&
        !Var->getType().isConstant(context()))
      Exposed.push_back(Global);
  }
  llvm::sort(Exposed, [](const Object *A, const Object *B) {
    return isOlder(A->Address, B->Address);
  });
  for (Object *Global : Exposed)
    Heap.expose(*Global);
}

void Evaluator::opaque(Call &C) {
  const bool InLibrary = C.Callee && isInLibrary(*C.Callee);
  if (Kernel && (!InLibrary || maySynchronise(*C.Callee))) {
    emit<Barrier>(C.Site).Among = Barrier::Scope::Unknown;
    emit<Fence>(C.Site);
  } else if (!Kernel) {
    auto &Event = emit<OpaqueCall>(C.Site);
    Event.Call = dyn_cast_if_present<CallExpr>(C.Site);
    Event.Callee = C.Callee;
    Event.Arguments.assign(C.Values.begin(), C.Values.end());
    Event.MayUseCuda = !InLibrary || !isStandardLibrary(*C.Callee);
    if (C.Callee && !InLibrary)
      Event.Exported = exportCall(Run, Event, *C.Callee, C.Values, C.This);
    if (!InLibrary || llvm::any_of(C.Arguments, isCallable))
      forgetGlobals();
  }
  handOver(C);
}

void Evaluator::handOver(Call &C) {
  const bool InLibrary = C.Callee && isInLibrary(*C.Callee);
  llvm::SmallVector<Term, 8> Sources;
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Callee);
  if (C.This && Method && !Method->isConst() && !Method->isStatic())
    invalidate(C.This, C.Site);
  for (const auto [I, Value] : llvm::enumerate(C.Values)) {
    const QualType Type = parameterType(C, I);
    if (Type.isNull())
      continue;
    if (isWritable(Type) || !scalarOf(Type) ||
        (isCallable(C.Arguments[I]) && !Kernel))
      invalidate(Value, C.Site);
    else if (!Type->isPointerType() && !Type->isReferenceType())
      Sources.push_back(Value);
    else if (!Kernel && (!InLibrary || Method || Type->isReferenceType() ||
                         !isStandardLibrary(*C.Callee)))
      Heap.escape(Value);
  }
  if (Kernel)
    for (const Term Source : Sources)
      invalidateAddressed(Source, C.Site);
  if (const std::optional<Scalar> Plain = scalarOf(C.ResultType))
    C.Result = Heap.untracked(Sources, *Plain);
  else if (C.Destination)
    invalidate(C.Destination, C.Site);
}

} // namespace cudatidy
