// Where variables live: locals, captures, globals and CUDA's built-in ones.
#include "evaluator/Evaluator.h"
#include "frontend/CudaDecls.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

std::optional<Evaluator::Builtin> builtinNamed(const VarDecl &Var) {
  using enum Evaluator::Builtin;
  if (!Var.getIdentifier() || !Var.hasExternalStorage() ||
      Place::of(Var).isUserCode())
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Evaluator::Builtin>>(Var.getName())
      .Case("threadIdx", ThreadIdx)
      .Case("blockIdx", BlockIdx)
      .Case("blockDim", BlockDim)
      .Case("gridDim", GridDim)
      .Default(std::nullopt);
}

Space spaceOf(const VarDecl &Var, bool OnDevice) {
  switch (storageOf(Var)) {
  case Storage::Device:
    return Space::Symbol;
  case Storage::Constant:
    return Space::Constant;
  case Storage::Managed:
    return Space::Managed;
  default:
    // Device code gets its own copy of a static local or a constant.
    return OnDevice ? Space::Symbol : Space::Static;
  }
}

/// Names a variable in the same way in every view and every unit.
std::string linkName(const VarDecl &Var) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Var.getNameForDiagnostic(Stream, Var.getASTContext().getPrintingPolicy(),
                           /*Qualified=*/true);
  return Name;
}

} // namespace

bool Evaluator::isThreadIndex(const Expr &E) {
  const auto *Reference = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  const auto *Var =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  return Var && builtinNamed(*Var) == Builtin::ThreadIdx;
}

Object &Evaluator::local(QualType Type, const NamedDecl *Decl) {
  const bool Sized = typeRef(Type).bytes() != 0 || Type->isVariableArrayType();
  Object &Made = Heap.fresh(Kernel ? Space::Local : Space::Stack,
                            Sized ? sizeOfType(Type) : Term(), Guard);
  Made.Type = typeRef(Type);
  Made.Frame = frame().Via;
  Made.FrameDepth = Frames.size();
  if (Decl) {
    Made.Decl = Decl;
    Made.Name = Decl->getIdentifier() ? Decl->getName() : "";
    Made.Origin = Place::of(*Decl);
    LatestObject[Decl] = &Made;
  }
  return Made;
}

Term Evaluator::temporary(QualType Type) {
  return local(Type, nullptr).Address;
}

void Evaluator::scheduleCleanup(std::vector<Cleanup> &List, Term Address,
                                QualType Type) {
  if (Type.isDestructedType() == QualType::DK_cxx_destructor)
    List.push_back({Address, Type, Guard});
}

/// Whether \p Var is a static local that is computed at its function's first
/// call, and then only read.
bool Evaluator::isSetOnce(const VarDecl &Var) {
  const auto *Owner = dyn_cast<FunctionDecl>(Var.getDeclContext());
  return !Kernel && Owner && Var.isStaticLocal() && !Var.isInvalidDecl() &&
         Var.getInit() && !Var.hasConstantInitialization() &&
         storageOf(Var) == Storage::Plain &&
         Var.getType()->isIntegralOrEnumerationType() &&
         !effects().of(*Owner).Variables.contains(&Var);
}

void Evaluator::initialiseOnce(const VarDecl &Var) {
  Term &Known = OnceFlags[&Var];
  if (!Known) {
    Object &Made = Heap.lasting(Space::Static, Pool.constant(1));
    Made.Held.Cells[0] = {Pool.truth(false), Scalar::boolean()};
    Known = Made.Address;
  }
  const Term Flag = Known;
  branch(
      negation(nonZero(peek({Flag}, Scalar::boolean()))),
      [&] { initialise(global(Var), Var.getInit(), Var.getType()); }, [] {});
  poke({Flag}, Pool.truth(true), Scalar::boolean());
}

void Evaluator::declare(const VarDecl &Var) {
  if (isSetOnce(Var))
    initialiseOnce(Var);
  if (!Var.hasLocalStorage() || storageOf(Var) == Storage::Shared)
    return;
  if (Var.isInvalidDecl()) {
    giveUp(Gap::Kind::Unparsed, Var.getInit());
    return;
  }
  const QualType Type = Var.getType();
  const Expr *Init = Var.getInit();
  if (Type->isReferenceType()) {
    const Term Bound = Init ? lvalue(Init).Address : unknownOf(Type);
    frame().Variables[&Var] = Bound;
    return;
  }
  const bool InResult = Var.isNRVOVariable() && frame().Result;
  const Term Address = InResult ? frame().Result : local(Type, &Var).Address;
  frame().Variables[&Var] = Address;
  if (Init)
    initialise(Address, Init, Type);
  if (!InResult)
    scheduleCleanup(frame().Cleanups, Address, Type);
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Var))
    for (const BindingDecl *Binding : Parts->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);

  const std::optional<Scalar> Plain = scalarOf(Type);
  if (!Init || !Plain || Kernel || frame().Outside.isValid())
    return;
  const Term Value = peek({Address}, *Plain);
  applyRange(Value, &Var);
  if (const Symbol *Held = Value.symbol()) {
    std::string &Name = Held->Pointee ? Held->Pointee->Name : Held->Name;
    if (Name.empty())
      Name = Var.getNameAsString();
  }
}

Term Evaluator::captured(const ValueDecl *Variable) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(frame().Function);
  if (!Method || !Method->getParent()->isLambda() || !frame().This)
    return {};
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *Field = nullptr;
  Method->getParent()->getCaptureFields(Fields, Field);
  if (Variable)
    Field = Fields.lookup(Variable);
  if (!Field)
    return {};
  const LValue Slot = field({frame().This}, *Field);
  const bool Indirect = Variable ? Field->getType()->isReferenceType()
                                 : Field->getType()->isPointerType();
  return Indirect ? peek(Slot, Scalar::pointer()) : Slot.Address;
}

Term Evaluator::thisPointer() {
  if (const Term Outer = captured(nullptr))
    return Outer;
  return frame().This;
}

Term Evaluator::addressOf(const ValueDecl &Decl) {
  if (const Term Known = frame().Variables.lookup(&Decl))
    return Known;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Decl))
    return code(*Function, nullptr);
  if (const Term Capture = captured(&Decl))
    return Capture;
  if (const auto *Binding = dyn_cast<BindingDecl>(&Decl);
      Binding && Binding->getBinding())
    return lvalue(Binding->getBinding()).Address;
  const auto *Var = dyn_cast<VarDecl>(&Decl);
  if (!Var)
    return {};
  VariableGlobalsNamed += Var->isUsableInConstantExpressions(context()) ? 0 : 1;
  if (Kernel && storageOf(*Var) == Storage::Shared)
    return sharedVariable(*Var);
  if (const std::optional<Builtin> Which = builtinNamed(*Var); Which && Kernel)
    return builtinVariable(*Which);
  if (Var->hasLocalStorage() && !Var->getType().isConstQualified()) {
    // A jump has passed its declaration.
    const Term Address = local(Var->getType(), Var).Address;
    frame().Variables[Var] = Address;
    return Address;
  }
  const Term Address = global(*Var);
  return Var->getType()->isReferenceType() ? peek({Address}, Scalar::pointer())
                                           : Address;
}

Term Evaluator::global(const VarDecl &Declaration) {
  const VarDecl *Definition = Declaration.getDefinition();
  const VarDecl &Var =
      Definition ? *Definition : *Declaration.getCanonicalDecl();
  const bool OnBothSides = storageOf(Var) != Storage::Plain;
  auto &Known = Kernel && !OnBothSides ? KernelVariables : GlobalAddresses;
  if (const Term Address = Known.lookup(&Var))
    return Address;
  const bool InEveryView = OnBothSides && !isForeign(Var);
  const bool InEveryUnit = Var.isExternallyVisible() && !Kernel;
  const bool IsShared = InEveryView || InEveryUnit;
  const std::string Link =
      IsShared && !Var.isStaticLocal() ? linkName(Var) : "";
  if (const Object *Seen = Globals.lookup(Link))
    return Known[&Var] = Seen->Address;

  const int64_t Bytes =
      Var.isInvalidDecl() ? 0 : typeRef(Var.getType()).bytes();
  Object &Made = Heap.lasting(spaceOf(Var, onDevice()),
                              Bytes != 0 ? Pool.constant(Bytes) : Term());
  Made.Type = typeRef(Var.getType());
  Made.Name = Var.getNameAsString();
  Made.Decl = &Var;
  Made.Origin = Place::of(Var);
  Known[&Var] = Made.Address;
  if (!Link.empty())
    Globals[Link] = &Made;

  // Its first value is known if it cannot change, or the program has just
  // begun.
  const bool Fixed = Var.getType().isConstant(context());
  const bool Untouched = InMain &&
                         !SetBeforeMain.contains(Var.getCanonicalDecl()) &&
                         !isForeign(Var);
  const bool Fresh = Untouched && !Kernel && Definition && !OnBothSides;
  if ((!Fixed && !Fresh) || Bytes == 0 || isSetOnce(Var))
    return Made.Address;
  const size_t JournalSize = Heap.journal().size();
  Made.Held.Elsewhere = Fresh ? Contents::Rest::Zero : Contents::Rest::Unknown;
  if (const Expr *Init = Var.getAnyInitializer();
      Init && !Init->isValueDependent()) {
    const Trace::Mark Before = trace().mark();
    const llvm::SaveAndRestore Always(Guard, Pool.truth(true));
    const llvm::SaveAndRestore Side(InDeviceInitialiser, OnBothSides);
    const llvm::SaveAndRestore AsHost(Heap.KernelRun, 0U);
    initialise(Made.Address, Init, Var.getType());
    trace().rollBack(Before);
  }
  if (GlobalsExposed && !Kernel && isExposed(Made))
    Heap.expose(Made);
  Heap.commit(JournalSize);
  return Made.Address;
}

Term Evaluator::sharedVariable(const VarDecl &Declaration) {
  const VarDecl &Var = *Declaration.getCanonicalDecl();
  if (const Term Known = KernelVariables.lookup(&Var))
    return Known;
  const int64_t Bytes =
      Var.isInvalidDecl() ? 0 : typeRef(Var.getType()).bytes();
  Object &Made =
      Heap.lasting(Space::Shared, Bytes != 0 ? Pool.constant(Bytes) : Term());
  Made.Type = typeRef(Var.getType());
  Made.Name = Var.getNameAsString();
  Made.Decl = &Declaration;
  Made.Origin = Place::of(Declaration);
  if (isDynamicShared(Declaration)) {
    const auto First = llvm::find_if(
        Kernel->SharedObjects, [](const Object *O) { return O->DynamicBase; });
    Made.DynamicBase = First == Kernel->SharedObjects.end() ? &Made : *First;
    Made.Size = Launched->SharedBytes;
  }
  Kernel->SharedObjects.push_back(&Made);
  return KernelVariables[&Var] = Made.Address;
}

Term Evaluator::builtinVariable(Builtin Which) {
  Object &Copy = Heap.fresh(Space::Local, {}, Guard);
  const KernelTrace &K = *Kernel;
  const std::array<const Extents *, 4> Sources = {&K.ThreadIdx, &K.BlockIdx,
                                                  &K.BlockDim, &K.GridDim};
  const Scalar Axis = {Scalar::Unsigned, 4};
  for (const auto [I, Value] :
       llvm::enumerate(*Sources[static_cast<size_t>(Which)]))
    Copy.Held.Cells[static_cast<int64_t>(I * Axis.Bytes)] = {Value, Axis};
  return Copy.Address;
}

Term Evaluator::code(const NamedDecl &Decl, const Stmt *TakenAt) {
  // A device variable's initialiser takes the device's address too.
  const bool OnDevice = onDevice() || InDeviceInitialiser;
  Term &Known = CodeAddresses[{Decl.getCanonicalDecl(), OnDevice}];
  if (!Known) {
    Object &Made = Heap.lasting(Space::Code);
    Made.Decl = &Decl;
    Made.Name = Decl.getNameAsString();
    Made.Origin = place(TakenAt);
    Made.OnDevice = OnDevice;
    Known = Made.Address;
  }
  return Known;
}

} // namespace cudatidy
