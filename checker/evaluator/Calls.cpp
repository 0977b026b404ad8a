// Calls: a function is summarised, entered, or else opaque.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"
#include "frontend/CudaDecls.h"
#include "logic/Invariant.h"
#include "trace/Opaque.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr size_t DeepestCall = 64;
/// Recursion is followed through so many tests whose outcome is not known.
constexpr size_t MostOpenRecursions = 2;

/// A lambda that is turned into a pointer is called through a function with an
/// empty body. This gives what that stands for, or else \p Function.
const FunctionDecl *behindInvoker(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method || !Method->isLambdaStaticInvoker())
    return Function;
  const TemplateArgumentList *Given = Method->getTemplateSpecializationArgs();
  if (!Given)
    return Method->getParent()->getLambdaCallOperator();
  void *Position = nullptr;
  const FunctionDecl *Instance =
      Method->getParent()->getDependentLambdaCallOperator()->findSpecialization(
          Given->asArray(), Position);
  return Instance ? Instance : Function;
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
  if (!C.Callee || isa<BinaryOperator>(E.getCallee()->IgnoreParens())) {
    callIndirectly(C, E);
    return C.Result;
  }
  llvm::ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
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

  evaluateArguments(C, Arguments);
  Member && Member->hasQualifier() ? invoke(C) : dispatch(C);
  return C.Result;
}

void Evaluator::callIndirectly(Call &C, const CallExpr &E) {
  const Expr *Callee = E.getCallee()->IgnoreParens();
  C.Callee = nullptr;
  if (const auto *Bound = dyn_cast<BinaryOperator>(Callee);
      Bound && Bound->isPtrMemOp()) {
    C.This = evaluate(Bound->getLHS());
    Callee = Bound->getRHS();
  }
  const bool IsPointer = C.This || Callee->getType()->isPointerType();
  const Term Pointer = IsPointer ? scalar(Callee) : Term();
  evaluateArguments(C, {E.getArgs(), E.getNumArgs()});
  if (!isa<CXXPseudoDestructorExpr>(Callee))
    IsPointer ? callThroughPointer(C, Pointer) : opaque(C);
}

Summary Evaluator::summaryOf(const FunctionDecl &Callee) {
  const auto [Known, IsNew] = Summaries.try_emplace(&Callee);
  if (IsNew)
    Known->second = findSummary(Callee, Run.Described);
  return Known->second;
}

const View &Evaluator::side() const {
  return Kernel ? *Kernel->Device : Run.Source->host();
}

bool Evaluator::shouldEnter(const FunctionDecl &Definition) {
  const auto [Known, IsNew] = Enterable.try_emplace({&Definition, onDevice()});
  if (IsNew)
    Known->second = !Definition.isDependentContext() &&
                    (Place::of(Definition).isUserCode() ||
                     isWorthEntering(Definition, onDevice()));
  return Known->second;
}

bool Evaluator::recursesTooDeep(const FunctionDecl &Definition) const {
  size_t Open = 0;
  Term Inner = Guard;
  for (const Frame &Outer : llvm::reverse(Frames))
    if (Outer.Function == &Definition)
      Open += std::exchange(Inner, Outer.Entry) != Outer.Entry ? 1 : 0;
  return Open >= MostOpenRecursions * Run.Budget ||
         Frames.size() >= DeepestCall * Run.Budget;
}

/// What `va_arg` gives is not known, so the callee may do anything with it.
void Evaluator::handOverVariadic(const FunctionDecl &Definition,
                                 const Call &C) {
  const size_t Named = Definition.getNumParams();
  Call Rest = {.Site = C.Site, .ResultType = context().VoidTy};
  Rest.Values.assign(llvm::ArrayRef(C.Values).drop_front(Named));
  Rest.Arguments.assign(llvm::ArrayRef(C.Arguments).drop_front(Named));
  if (reachesGpuMemory(Rest.Values) && effects().of(Definition).UsesCuda)
    gap(Gap::Kind::Variadic, C.Site, Definition.getNameAsString());
  handOver(Rest);
}

/// Enters \p Definition as far as it can, and takes the rest to be opaque.
void Evaluator::follow(const FunctionDecl &Definition, Call &C) {
  if (recursesTooDeep(Definition)) {
    opaque(C, Gap::Kind::Recursion);
    return;
  }
  if (C.Values.size() > Definition.getNumParams())
    handOverVariadic(Definition, C);
  const Ending End = Costly.contains(&Definition)
                         ? Ending::OverBudget
                         : enterOrRecall(Definition, C);
  if (End == Ending::Whole || isAbandoning())
    return;
  if (End == Ending::OverBudget)
    Costly.insert(&Definition);
  isComplete() &=
      !Kernel && End != Ending::Unparsed && !effects().of(Definition).UsesCuda;
  if (Definition.isNoReturn())
    abortIf(Pool.truth(true), C.Site);
  else
    opaque(C, End == Ending::OverBudget ? Gap::Kind::CostlyCall
              : End == Ending::Unparsed ? Gap::Kind::Unparsed
                                        : Gap::Kind::Goto);
}

void Evaluator::enterRoot(const FunctionDecl &Definition, Call &C) {
  Work.Root = Frames.size();
  const Ending End = enter(Definition, C);
  isComplete() &= End == Ending::Whole;
  if (End == Ending::OverBudget || End == Ending::Unparsed)
    trace().addGap(
        {End == Ending::Unparsed ? Gap::Kind::Unparsed : Gap::Kind::OverBudget,
         Place::of(Definition), nullptr, Definition.getNameAsString()});
}

void Evaluator::invoke(Call &C) {
  if (Guard.isFalse() || !step())
    return;
  C.Callee = behindInvoker(C.Callee);
  if (const Summary Summarise = summaryOf(*C.Callee))
    if (Summarise(*this, C))
      return;
  if (followImported(C))
    return;
  const FunctionDecl *Definition = nullptr;
  if (C.Callee->getBody(Definition) && shouldEnter(*Definition))
    follow(*Definition, C);
  else if (C.Callee->isNoReturn())
    abortIf(Pool.truth(true), C.Site);
  else if (isPureLibraryFunction(*C.Callee) &&
           !(Kernel && effects().of(*C.Callee).involvesOtherThreads()))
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
      applyRange(Value, Parameter);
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

Evaluator::Ending Evaluator::enter(const FunctionDecl &Definition, Call &C) {
  // A statement that did not parse may have been anything, and anywhere.
  if (Definition.isInvalidDecl() || side().Broken.contains(&Definition))
    return Ending::Unparsed;
  const bool IsUserCode = Place::of(Definition).isUserCode();
  const Place From = place(C.Site);
  const CallSite *Via = frame().Via;
  CallSite *Link = nullptr;
  if (IsUserCode && C.Site)
    Via = Link = &Run.CallSites.emplace_back(From, &Definition, Via,
                                             Definition.getNameAsString());

  const bool InLayoutCode = frame().IsLayoutCode;
  const Term Entry = Guard;
  const Jumps Before = Pending;
  Frame &New = Frames.emplace_back();
  New.Function = &Definition;
  New.Context = &Definition.getASTContext();
  New.Via = Via;
  New.Outside = IsUserCode && !Definition.isImplicit() ? Place() : From;
  New.Entry = Entry;
  New.FirstStep = Steps;
  New.IsLayoutCode = Definition.isConstexpr() &&
                     Definition.isTemplateInstantiation() &&
                     (!isLambdaCallOperator(&Definition) || InLayoutCode);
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
  openLabels(*Definition.getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    initialiseMembers(*Constructor);
  execute(Definition.getBody());
  invariant(Pending.size() == New.Return + 1 + New.Labels.size(),
            "every jump has landed");
  // A label inside a block that no other path enters is never come to.
  for (size_t Slot = New.Return + 1; Slot < Pending.size() && !isAbandoning();
       ++Slot)
    if (const llvm::SaveAndRestore Jumped(Guard, Pending[Slot]);
        !Guard.isFalse())
      losePaths(*Definition.getBody());

  const bool Returns =
      isAbandoning() || !Guard.isFalse() || !Pending[New.Return].isFalse();
  Pending.truncate(Before.size());
  if (Returns)
    rejoin(Entry, Before);
  runCleanups(&Frame::Temporaries, 0);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    destroyMembers(*Destructor->getParent(), C.This);
  if (IsUserCode && !Kernel && !isAbandoning())
    Run.Entered.insert(&Definition);
  if (Link && !Kernel)
    Link->Returns = both(Guard, Facts);
  C.Result = Plain && Returns ? peek({New.Result}, *Plain) : New.Result;
  const Ending End = isAbandoning()  ? Ending::OverBudget
                     : New.LostPaths ? Ending::LostPaths
                                     : Ending::Whole;
  Frames.pop_back();
  if (Work.Abandoned == Frames.size())
    Work.Abandoned = 0;
  return End;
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

} // namespace cudatidy
