// Launches: the host's side of them, and the start of the kernel's run.
#include "evaluator/Evaluator.h"
#include "frontend/CudaDecls.h"
#include "frontend/dialect/BlockSize.h"
#include "logic/Rewrite.h"
#include "summaries/Export.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr int64_t KernelSteps = 400'000;
/// After so many runs, a kernel is run only for a launch that differs, and as
/// many times again.
constexpr unsigned MostRunsOfKernel = 64;
constexpr std::array<char, 3> AxisNames = {'x', 'y', 'z'};

/// Sets up one axis of the block or grid, of \p Extent and at most \p Limit.
void setUpAxis(Term Extent, int64_t Limit, bool OfBlock, unsigned Axis,
               KernelTrace &K) {
  TermPool &Pool = Extent.pool();
  const int64_t Most = std::clamp<int64_t>(Extent.range().High, 1, Limit);
  const std::string Suffix = {'.', AxisNames[Axis]};
  (OfBlock ? K.BlockDim : K.GridDim)[Axis] =
      Extent.constant() > 0
          ? Extent
          : Pool.variable(
                {.Kind = Role::Extent,
                 .Values = {1, Most},
                 .Traits = OnShape,
                 .Name = (OfBlock ? "blockDim" : "gridDim") + Suffix});
  (OfBlock ? K.ThreadIdx : K.BlockIdx)[Axis] =
      Most == 1 && OfBlock
          ? Pool.constant(0)
          : Pool.variable(
                {.Kind = OfBlock ? Role::ThreadIdx : Role::BlockIdx,
                 // The coverage check asks what one more block would do.
                 .Values = {0, OfBlock ? Most - 1 : Limit},
                 .Traits = OfBlock ? uint8_t{OnThread} : uint8_t{OnBlock},
                 .Name = (OfBlock ? "threadIdx" : "blockIdx") + Suffix});
}

std::array<bool, 3> axesIn(llvm::ArrayRef<Term> Roots, const Extents &Index) {
  std::array<bool, 3> Used = {};
  walk(Roots, [&](Term T) {
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Used[Axis] |= T == Index[Axis];
    return true;
  });
  return Used;
}

/// Notes which axes the recorded events depend on.
void findUsedAxes(KernelTrace &K, llvm::ArrayRef<Term> Ranks) {
  std::vector<Term> Places, Values;
  for (const Event &E : K.Events.all()) {
    Places.push_back(E.Guard);
    if (const auto *A = dyn_cast<Access>(&E)) {
      Places.push_back(A->Offset);
      Values.push_back(A->Value);
    }
  }
  // A value that is not followed names the block only so as to differ by it.
  K.UsesBlockAxis = axesIn(Places, K.BlockIdx);
  llvm::append_range(Places, Values);
  const std::array<bool, 3> Threads = axesIn(Places, K.ThreadIdx);
  // A rank from a library mentions every axis, whatever the kernel's shape.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    K.UsesThreadAxis[Axis] =
        Threads[Axis] && (Axis == 0 || Ranks.empty() || K.UsesThreadAxis[Axis]);
}

void applyDeclaredBlock(const FunctionDecl &Target, Launch &Event) {
  TermPool &Pool = Event.Guard.pool();
  const auto Fixed = blockSizeOf(Target);
  for (unsigned Axis = 0; Fixed && Axis < 3; ++Axis) {
    Event.Block[Axis] = Pool.constant(Fixed->Threads[Axis]);
    Event.Grid[Axis] = Event.Grid[Axis] * Pool.constant(Fixed->Blocks[Axis]);
  }
}

} // namespace

Term Evaluator::builtin(Builtin Which, unsigned Axis) {
  Kernel->UsesThreadAxis[Axis] |= Which == Builtin::ThreadIdx;
  return peek({builtinVariable(Which) + (int64_t{Axis} * 4)},
              {Scalar::Unsigned, 4});
}

Term Evaluator::threadRank() {
  const KernelTrace &K = *Kernel;
  Rank = K.ThreadIdx[0] +
         K.BlockDim[0] * (K.ThreadIdx[1] + K.BlockDim[1] * K.ThreadIdx[2]);
  return Rank;
}

Term Evaluator::outcome(Range Values) {
  return Pool.variable({.Kind = Role::Outcome,
                        .Values = Values,
                        .Traits = OnThread | OnDeviceLoop,
                        .Depth = LoopDepth});
}

Term Evaluator::threadsPerBlock() {
  return Kernel->BlockDim[0] * Kernel->BlockDim[1] * Kernel->BlockDim[2];
}

Extents Evaluator::extentsAt(Term Dim3Address) {
  Extents Result;
  for (const auto [Axis, Extent] : llvm::enumerate(Result))
    Extent = peek({Dim3Address + static_cast<int64_t>(Axis * 4)},
                  {Scalar::Unsigned, 4});
  return Result;
}

void Evaluator::launchExpression(const CUDAKernelCallExpr &E) {
  const CallExpr *Config = E.getConfig();
  if (!Config || Config->getNumArgs() < 4 || E.containsErrors()) {
    giveUp(Gap::Kind::Unparsed, &E);
    return;
  }
  LaunchRequest Request;
  Request.Kernel = evaluate(E.getCallee());
  Request.Grid = extentsAt(evaluate(Config->getArg(0)));
  Request.Block = extentsAt(evaluate(Config->getArg(1)));
  Request.Cluster.fill(Pool.constant(1));
  Request.SharedBytes = scalar(Config->getArg(2));
  Request.Stream = scalar(Config->getArg(3));
  for (const Expr *Argument : E.arguments())
    Request.Arguments.push_back(evaluate(Argument));
  launch(Request, &E);
}

void Evaluator::launch(const LaunchRequest &Request, const Expr *At) {
  if (isAbandoning())
    return;
  if (Kernel) {
    // A kernel that a kernel launches is checked alone.
    gap(Gap::Kind::DeviceLaunch, At);
    for (const Term Argument : Request.Arguments)
      if (soleObject(Argument))
        invalidate(Argument, At);
    return;
  }
  for (const Target &T : resolve(Request.Kernel))
    if (T.Pointee)
      branch(
          T.Condition,
          [&] {
            launchKernel(dyn_cast_if_present<FunctionDecl>(T.Pointee->Decl),
                         Request, At);
          },
          [] {});
}

void Evaluator::unpackArguments(Launch &Event, Term Array) {
  for (const auto [I, Parameter] :
       llvm::enumerate(Event.Kernel->parameters())) {
    const Term Pointer =
        peek({Array + static_cast<int64_t>(I * Scalar::pointer().Bytes)},
             Scalar::pointer());
    Event.Packed.push_back({Pointer, ErasedTypes.lookup(Pointer)});
    const std::optional<Scalar> Plain = scalarOf(Parameter->getType());
    Event.Arguments.push_back(Plain ? peek({Pointer}, *Plain) : Pointer);
  }
}

/// Says whether the kernel was run, so that memory shows its stores.
bool Evaluator::runOrRecall(Launch &Event, const FunctionDecl &Definition) {
  std::vector<const void *> Key = Event.signature();
  Key.push_back(Guard.node());
  std::shared_ptr<KernelTrace> &Earlier = EarlierRuns[Key];
  unsigned &Times = TimesRun[&Definition];
  if (Times >= MostRunsOfKernel * Run.Budget * (Earlier ? 1 : 2)) {
    Event.Run = Earlier;
    if (!Earlier)
      gap(Gap::Kind::ManyLaunches, Event.Call, Definition.getNameAsString());
    return false;
  }
  ++Times;
  runKernel(Event, Definition);
  Earlier = Event.Run;
  return true;
}

void Evaluator::launchKernel(const FunctionDecl *Target,
                             const LaunchRequest &Request, const Expr *At) {
  if (Guard.isFalse())
    return;
  auto &Event = emit<Launch>(At);
  Event.Function = Request.Function;
  Event.Call = dyn_cast_if_present<CallExpr>(At);
  Event.Kernel = Target;
  Event.Cooperative = Request.Cooperative;
  Event.Overlaps = Request.Overlaps;
  Event.Visible = Request.Visible;
  Event.Cluster = Target ? declaredCluster(*Target, Pool) : Extents();
  if (!Event.Cluster[0])
    Event.Cluster = Request.Cluster;
  Event.Stream = Request.Stream;
  Event.SharedBytes = chosen(Request.SharedBytes, Guard);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Event.Grid[Axis] = chosen(Request.Grid[Axis], Guard);
    Event.Block[Axis] = chosen(Request.Block[Axis], Guard);
  }
  if (Target)
    applyDeclaredBlock(*Target, Event);
  for (const Term Argument : Request.Arguments)
    Event.Arguments.push_back(chosen(Argument, Guard));
  if (Target && Request.PackedArguments)
    unpackArguments(Event, Request.PackedArguments);

  const FunctionDecl *OnDevice = Target;
  if (Target && Run.Device && Run.Device->Context != &Target->getASTContext())
    OnDevice = Run.Device->counterpart(*Target);
  const FunctionDecl *Definition = nullptr;
  if (RunKernels && Run.Device && OnDevice && OnDevice->getBody(Definition) &&
      Definition->getNumParams() == Event.Arguments.size()) {
    if (runOrRecall(Event, *Definition))
      return;
  } else {
    if (Target)
      Event.Exported = exportCall(Run, Event, *Target, Event.Arguments);
    if (!Event.Exported)
      gap(Gap::Kind::UnseenKernel, At, Target ? Target->getNameAsString() : "");
  }
  if (!Target && Request.PackedArguments)
    for (const Object *Reached : reachableFrom(Request.PackedArguments))
      if (!Reached->isPageable() && !Reached->isHandle())
        invalidate(Reached->Address, At);
  for (const Term Argument : Event.Arguments)
    for (const cudatidy::Target &T : targetsOf(Argument))
      if (T.Pointee && !T.Pointee->isPageable())
        Heap.forget(*T.Pointee);
}

void Evaluator::runOnDevice(KernelTrace &K, const Launch &Event,
                            llvm::function_ref<void()> Code) {
  K.Device = Run.Device;
  if (llvm::all_of(Event.Cluster, [](Term T) { return T && T.constant() > 0; }))
    K.ClusterDim = Event.Cluster;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    setUpAxis(Event.Block[Axis], MaxBlockExtent[Axis], true, Axis, K);
    setUpAxis(Event.Grid[Axis], MaxGridExtent[Axis], false, Axis, K);
  }

  // The host's guard stays in force as a fact, which settles the choices in the
  // memory that the kernel reads.
  const Term Assumed = Event.condition();
  const llvm::SaveAndRestore KeepFacts(Facts, Assumed);
  const llvm::SaveAndRestore KeepGuard(Guard, Pool.truth(true));
  const llvm::SaveAndRestore KeepKernel(Kernel, &K);
  const llvm::SaveAndRestore KeepLaunch(Launched, &Event);
  const llvm::SaveAndRestore KeepRun(Heap.KernelRun, ++KernelRuns);
  const llvm::SaveAndRestore KeepLoop(Enclosing,
                                      static_cast<const Loop *>(nullptr));
  const llvm::SaveAndRestore KeepJumps(Pending, Jumps{Pool.truth(false)});
  const int64_t Start = Steps;
  const llvm::SaveAndRestore KeepWork(Work, allow(KernelSteps));
  KernelVariables.clear();
  HasNestedTiles = false;
  Rank = {};
  Peers = {};

  Frames.emplace_back().Context = &K.Kernel->getASTContext();
  if (!Place::of(*K.Kernel).isUserCode())
    frame().Outside = Event.At;
  Code();
  Frames.pop_back();

  K.Facts = relativeTo(Facts, Assumed);
  findUsedAxes(K, Rank ? llvm::ArrayRef(Rank) : llvm::ArrayRef<Term>());
  // A kernel has a budget of its own, and takes little of its caller's.
  Steps = Start + ((Steps - Start) / 8);
}

Term Evaluator::passByValue(Term Address, QualType Type, const NamedDecl *As) {
  Object &Copy = local(Type, As);
  // The bytes are copied on the host, where they are the same for all threads.
  const llvm::SaveAndRestore OnHost(Heap.KernelRun, 0U);
  Copy.Held.Elsewhere = Contents::Rest::Unknown;
  copyValue({Copy.Address}, {Address}, Type);
  return Copy.Address;
}

/// \p Argument, with a mark that counts as zero and tells the accesses through
/// it apart, if `__restrict__` denies that another argument leads there too.
Term Evaluator::markAlias(const Launch &Event, const ParmVarDecl &Parameter,
                          Term Argument) {
  const Object *Buffer =
      Parameter.getType()->isPointerType() ? soleObject(Argument) : nullptr;
  const bool Denied =
      Buffer &&
      llvm::any_of(Event.Run->Kernel->parameters(), [&](const ParmVarDecl *P) {
        return P != &Parameter && P->getType()->isPointerType() &&
               soleObject(Event.Arguments[P->getFunctionScopeIndex()]) ==
                   Buffer &&
               (P->getType().isRestrictQualified() ||
                Parameter.getType().isRestrictQualified());
      });
  if (!Denied)
    return Argument;
  const Term Mark = Pool.variable({.Kind = Role::Window,
                                   .Values = {0, AllocationAlignment},
                                   .Divisor = AllocationAlignment});
  AliasMarks[Mark] = &Parameter;
  return Argument + Mark;
}

void Evaluator::runKernel(Launch &Event, const FunctionDecl &Definition) {
  const size_t JournalSize = Heap.journal().size();
  Heap.Described.clear();
  Event.Run = std::make_shared<KernelTrace>();
  Event.Run->Kernel = &Definition;
  runOnDevice(*Event.Run, Event, [&] {
    Call C = {.Callee = &Definition, .ResultType = context().VoidTy};
    for (const auto [Parameter, Argument] :
         llvm::zip(Definition.parameters(), Event.Arguments)) {
      const QualType Type = Parameter->getType();
      C.Values.push_back(scalarOf(Type)
                             ? markAlias(Event, *Parameter, Argument)
                             : passByValue(Argument, Type, Parameter));
      C.Arguments.push_back(nullptr);
    }
    enterRoot(Definition, C);
  });
  AliasMarks.clear();
  // Another thread's store may come before any load, so the formula of an array
  // that the kernel changes does not hold.
  Heap.Described.remove_if(
      [&](const Object *O) { return O->WrittenBy != KernelRuns; });
  if (Heap.Described.empty())
    return;
  Heap.rollBack(JournalSize);
  for (Object *Outdated : Heap.Described)
    Heap.renew(*Outdated);
  runKernel(Event, Definition);
}

void Evaluator::runAlgorithm(DeviceCall &Event,
                             llvm::function_ref<void()> Code) {
  if (!Run.Device || !RunKernels)
    return;
  Launch Single;
  std::tie(Single.At, Single.Guard, Single.Facts) =
      std::tie(Event.At, Guard, Facts);
  Single.Grid.fill(Pool.constant(1));
  Single.Block = Single.Grid;
  Single.SharedBytes = Pool.constant(0);
  Event.Run.Kernel = Event.Callee;
  runOnDevice(Event.Run, Single, Code);
}

void Evaluator::callFunctor(const FunctionDecl &Operator, Term Functor) {
  // The host's view may lack the body that the device runs.
  if (&Operator.getASTContext() != Run.Device->Context) {
    gap(Gap::Kind::OpaqueCall, nullptr, Operator.getNameAsString());
    return;
  }
  Call C = {.Callee = &Operator, .ResultType = Operator.getReturnType()};
  C.This = passByValue(
      Functor, cast<CXXMethodDecl>(Operator).getFunctionObjectParameterType(),
      nullptr);
  enterRoot(Operator, C);
}

} // namespace cudatidy
