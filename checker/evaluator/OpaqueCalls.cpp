// Calls that are not followed. Each is taken to do whatever it could, but only
// to what it can reach.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"
#include "summaries/Export.h"

using namespace clang;

namespace cudatidy {
namespace {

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

bool isConstant(const Object &O) {
  return O.Where == Space::Code ||
         (O.Type && O.Type.Type.isConstant(*O.Type.Context));
}

bool isStandardClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace();
}

/// The type of the member that \p Argument refers to, if a callee that takes it
/// as a \p Parameter has no business with the members beside it.
QualType memberBehind(const Expr &Argument, QualType Parameter,
                      bool InLibrary) {
  const Expr *Named = Argument.IgnoreParenImpCasts();
  const auto *Address = dyn_cast<UnaryOperator>(Named);
  // The address of the first of several members may stand for them all.
  if (Address && Address->getOpcode() == UO_AddrOf && InLibrary &&
      !Parameter->isVoidPointerType())
    Named = Address->getSubExpr()->IgnoreParens();
  else if (!Argument.isGLValue() && !Named->getType()->isArrayType())
    return {};
  const auto *Member = dyn_cast<MemberExpr>(Named);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && !Field->getType()->isReferenceType() ? Field->getType()
                                                       : QualType();
}

/// The functions that \p Pointer leads to, directly or through one structure.
llvm::SmallVector<const FunctionDecl *, 1> callbacksBehind(Term Pointer) {
  llvm::SmallVector<Term, 4> Pointers = {Pointer};
  if (const Object *Holder = soleObject(Pointer))
    Pointers.append(Memory::pointersIn(*Holder));
  llvm::SmallVector<const FunctionDecl *, 1> Found;
  for (const Term Held : Pointers)
    for (const Target &T : targetsOf(Held))
      if (const auto *Function = dyn_cast_if_present<FunctionDecl>(
              T.Pointee ? T.Pointee->Decl : nullptr))
        Found.push_back(Function);
  return Found;
}

Gap::Kind whyOpaque(const Call &C) {
  if (!C.Callee || callsErasedFunction(*C.Callee))
    return Gap::Kind::IndirectCall;
  return isInLibrary(*C.Callee) ? Gap::Kind::LibraryCall
                                : Gap::Kind::OpaqueCall;
}

std::string calleeName(const Call &C) {
  if (llvm::isa_and_present<CXXMethodDecl>(C.Callee) &&
      !isa<CXXConstructorDecl>(C.Callee))
    if (const CXXRecordDecl *Class = cast<CXXMethodDecl>(C.Callee)->getParent();
        Class->getIdentifier())
      return Class->getNameAsString() + "::" + C.Callee->getNameAsString();
  return C.Callee ? C.Callee->getNameAsString() : "";
}

/// What such a callee returns is no input, to be given any value.
bool hasTextInSight(Gap::Kind Why) {
  using enum Gap::Kind;
  return llvm::is_contained({Unparsed, CostlyCall, Recursion, Goto}, Why);
}

} // namespace

EffectCache &Evaluator::effects() {
  std::optional<EffectCache> &Cache = Kernel ? DeviceEffects : HostEffects;
  return Cache ? *Cache : Cache.emplace(side(), onDevice());
}

llvm::SmallVector<Object *, 4>
Evaluator::reachableFrom(llvm::ArrayRef<Term> Pointers) {
  llvm::SmallSetVector<Object *, 4> Found;
  auto Add = [&](Term Pointer) {
    for (const Target &T : targetsOf(Pointer))
      if (T.Pointee && !isConstant(*T.Pointee))
        Found.insert(T.Pointee);
  };
  llvm::for_each(Pointers, Add);
  for (size_t Next = 0; Next < Found.size();)
    if (const Object &Holder = *Found[Next++];
        Kernel ? Holder.Where == Space::Local : Holder.isPageable())
      llvm::for_each(Memory::pointersIn(Holder), Add);
  return Found.takeVector();
}

bool Evaluator::reachesGpuMemory(llvm::ArrayRef<Term> Values) {
  if (Kernel &&
      llvm::any_of(Values, [](Term T) { return !pointersBehind(T).empty(); }))
    return true;
  return llvm::any_of(reachableFrom(Values), [&](const Object *O) {
    return Kernel ? O->Where != Space::Local : O->Watched;
  });
}

void Evaluator::invalidate(Term Pointer, const Stmt *At, Term Bytes) {
  llvm::SmallVector<Term, 2> Starts;
  for (const Target &T : resolve(Pointer)) {
    if (!T.Pointee || T.Pointee->Where == Space::Code)
      continue;
    if (Kernel)
      Starts.push_back(T.Pointee->Address);
    else
      Heap.forgetReachable(*T.Pointee, T.Offset, Bytes);
  }
  for (Object *Reached : reachableFrom(Starts)) {
    if (Reached->Where != Space::Local)
      access({Reached->Address}, Access::Mode::Opaque, {}, At);
    Heap.forgetReachable(*Reached);
  }
}

/// Lets unmodelled code read the memory at \p Pointer, and change what the
/// pointers in it lead to.
void Evaluator::lend(Term Pointer, const Stmt *At, Term Bytes) {
  for (const Target &T : resolve(Pointer)) {
    if (!T.Pointee || T.Pointee->Where == Space::Code)
      continue;
    if (Kernel && T.Pointee->Where != Space::Local) {
      for (Access *A :
           access({T.Pointee->Address}, Access::Mode::Opaque, {}, At))
        A->ReadOnly = true;
      continue;
    }
    llvm::SmallVector<Object *, 4> Beyond;
    for (const Term Held : Memory::pointersIn(*T.Pointee, T.Offset, Bytes))
      if (Object *Next = soleObject(Held))
        Beyond.push_back(Next);
    // On the host, heap memory is a constant container's own, and is constant
    // too.
    for (const Object *Next : Beyond)
      if (!isConstant(*Next) && (Kernel || Next->Where == Space::Stack ||
                                 Next->Where == Space::Static))
        invalidate(Next->Address, At);
  }
}

void Evaluator::invalidateAddressed(Term Value, const Stmt *At) {
  for (const Term Pointer : pointersBehind(Value))
    invalidate(Pointer, At);
}

bool Evaluator::isExposed(const Object &Global) const {
  const auto &Var = cast<VarDecl>(*Global.Decl);
  // A call back into this file may set up a pointer that is private to it.
  const bool InReach =
      Var.isExternallyVisible() || !Var.getType()->isArithmeticType();
  // Any call out of sight may go into the unit of an imported function.
  return ((InReach && !Var.isStaticLocal()) || isForeign(Var)) &&
         Global.Where == Space::Static && !isConstant(Global);
}

void Evaluator::exposeGlobals() {
  GlobalsExposed = true;
  llvm::SmallVector<Term, 8> Exposed;
  for (const Term Address : llvm::make_second_range(GlobalAddresses))
    if (isExposed(*soleObject(Address)))
      Exposed.push_back(Address);
  llvm::sort(Exposed, isOlder);
  for (const Term Address : Exposed)
    Heap.expose(*soleObject(Address));
}

void Evaluator::mayOrder(Gap::Kind Why, const Stmt *At, StringRef Subject) {
  emit<Barrier>(At).Among = Barrier::Scope::Unknown;
  gap(Why, At, Subject);
}

/// Those of the callee, and of the functions that it is given.
Effects Evaluator::effectsOf(const Call &C) {
  Effects May =
      C.Callee ? effects().of(*C.Callee) : Effects{.CallsUnseen = true};
  if (const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Callee))
    May.CallsUnseen |= Method->isVirtual() && !isInLibrary(*Method);
  for (const Expr *Argument : C.Arguments)
    if (Argument)
      for (const FunctionDecl *Given : functionsBehind(*Argument))
        May.add(effects().of(*Given));
  // C has no functors, and passes its callbacks as values.
  if (!Kernel && C.Callee && C.Callee->isExternC())
    for (const Term Value : C.Values)
      for (const FunctionDecl *Given : callbacksBehind(Value))
        if (&Given->getASTContext() == &context())
          May.add(effects().of(*Given));
  return May;
}

OpaqueCall *Evaluator::recordOnHost(const Call &C, const Effects &May) {
  const bool InLibrary = C.Callee && isInLibrary(*C.Callee);
  const bool MayUseCuda = May.UsesCuda || May.CallsUnseen;
  auto IsUnseenCode = [&](const Expr *Argument) {
    return isCallable(Argument) &&
           (May.CallsUnseen || functionsBehind(*Argument).empty());
  };
  if (InLibrary ? llvm::any_of(C.Arguments, IsUnseenCode) ||
                      callsErasedFunction(*C.Callee)
                : May.CallsUnseen)
    exposeGlobals();
  if (May.Blocks)
    emit<ThreadStep>(C.Site);
  if (InLibrary && !MayUseCuda)
    return nullptr;
  auto &Event = emit<OpaqueCall>(C.Site);
  Event.Call = dyn_cast_if_present<CallExpr>(C.Site);
  Event.Callee = C.Callee;
  Event.Arguments.assign(C.Values.begin(), C.Values.end());
  Event.MayUseCuda = MayUseCuda;
  if (C.Callee && !InLibrary)
    Event.Exported = exportCall(Run, Event, *C.Callee, C.Values, C.This);
  // A library leaves the current GPU as it found it.
  if (MayUseCuda && !InLibrary)
    chooseDevice({});
  return &Event;
}

Term Evaluator::extentOf(const Call &C, std::optional<size_t> Index) {
  const Expr *Argument = Index ? C.Arguments[*Index] : C.ThisArgument;
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Callee);
  if (Kernel || (!Index && !Method))
    return {};
  const QualType Parameter =
      Index ? parameterType(C, *Index) : Method->getThisType();
  QualType Part;
  if (Argument)
    Part =
        memberBehind(*Argument, Parameter, C.Callee && isInLibrary(*C.Callee));
  if (Part.isNull() && !Parameter.isNull() &&
      (!Index || Parameter->isReferenceType()) &&
      isStandardClass(Parameter->getPointeeType()))
    Part = Parameter->getPointeeType();
  const int64_t Bytes = Part.isNull() ? 0 : typeRef(Part).bytes();
  return Bytes == 0 ? Term() : Pool.constant(Bytes);
}

bool Evaluator::isGivenGpuMemory(const Call &C, const Effects &May) {
  llvm::SmallVector<Term, 8> Given;
  auto Add = [&](Term Value, Term Bytes) {
    const Object *Holder = Bytes ? soleObject(Value) : nullptr;
    if (Holder && Holder->isPageable())
      Given.append(Memory::pointersIn(*Holder, Value - Holder->Address, Bytes));
    else
      Given.push_back(Value);
  };
  for (const auto [Index, Value] : llvm::enumerate(C.Values))
    Add(Value, extentOf(C, Index));
  if (C.This)
    Add(C.This, extentOf(C, std::nullopt));
  for (const VarDecl *Var : May.Variables)
    Given.push_back(addressOf(*Var));
  return reachesGpuMemory(Given);
}

void Evaluator::opaque(Call &C, Gap::Kind Why) {
  if (Why == Gap::Kind::OpaqueCall)
    Why = whyOpaque(C);
  const Effects May = effectsOf(C);
  const bool InLibrary = C.Callee && isInLibrary(*C.Callee);
  const bool IsStandard = InLibrary && isStandardLibrary(*C.Callee);
  // Such a function only reads or fills what it is given.
  const bool IsPlain = !Kernel && IsStandard && !isa<CXXMethodDecl>(C.Callee);
  bool Hides = Why == Gap::Kind::Unparsed || isGivenGpuMemory(C, May);
  OpaqueCall *Event = Kernel ? nullptr : recordOnHost(C, May);
  if (!Kernel) {
    // Another unit checks a call that is exported.
    if ((Event && Event->Exported) || IsPlain)
      Hides = false;
    Hides |= May.UsesCuda && (!InLibrary || IsStandard);
    Hides |= !C.Callee || callsErasedFunction(*C.Callee);
  }
  if (Kernel && (May.Synchronises || May.CallsUnseen)) {
    mayOrder(Why, C.Site, calleeName(C));
    emit<Fence>(C.Site);
    Hides = false;
  }
  const size_t JournalSize = Heap.journal().size();
  for (const VarDecl *Var : May.Variables)
    invalidate(addressOf(*Var), C.Site);
  handOver(C);
  if (C.Result && C.Result.symbol() && hasTextInSight(Why))
    C.Result.symbol()->From = Source::Result;
  if (Event)
    Event->Outputs = outputsOf(C);
  if (Hides || (IsPlain && Heap.lostBufferSince(JournalSize)))
    gap(Why, C.Site, calleeName(C));
  if (IsPlain && rejectsBadText(*C.Callee))
    mayRejectInput();
}

void Evaluator::handOver(Call &C) {
  const bool InLibrary = C.Callee && isInLibrary(*C.Callee);
  // No other call need give the same result, even for the same arguments.
  llvm::SmallVector<Term, 8> Sources;
  if (Kernel)
    Sources.push_back(Heap.unknown(Scalar::integer()));
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Callee);
  if (C.This && (!Method || !Method->isStatic())) {
    const Term Bytes = extentOf(C, std::nullopt);
    Method && Method->isConst() ? lend(C.This, C.Site, Bytes)
                                : invalidate(C.This, C.Site, Bytes);
  }
  for (const auto [I, Value] : llvm::enumerate(C.Values)) {
    const QualType Type = parameterType(C, I);
    if (Type.isNull())
      continue;
    if (isWritable(Type) || !scalarOf(Type) ||
        (isCallable(C.Arguments[I]) && !Kernel)) {
      invalidate(Value, C.Site, extentOf(C, I));
    } else if (!Type->isPointerType() && !Type->isReferenceType()) {
      Sources.push_back(Value);
    } else {
      lend(Value, C.Site, extentOf(C, I));
      const bool MayKeep = !InLibrary || Method || Type->isReferenceType() ||
                           !isStandardLibrary(*C.Callee);
      if (!Kernel && MayKeep)
        Heap.escape(Value);
    }
  }
  if (Kernel)
    for (const Term Source : Sources)
      invalidateAddressed(Source, C.Site);
  if (const std::optional<Scalar> Plain = scalarOf(C.ResultType))
    C.Result = Heap.untracked(Sources, *Plain);
  else if (C.Destination)
    invalidate(C.Destination, C.Site, sizeOfType(C.ResultType));
}

} // namespace cudatidy
