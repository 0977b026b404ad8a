// Where a run starts: a host function, or a kernel that nothing launches.
#include "evaluator/Evaluator.h"

#include "evaluator/library/Library.h"
#include "summaries/ForeignCall.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr int64_t HostSteps = 400'000;

void applyDeclared(const DeclaredLaunch &Declared, const FunctionDecl &Kernel,
                   LaunchRequest &Request) {
  TermPool &Pool = Request.Stream.pool();
  auto Set = [&](Extents &To, ArrayRef<int64_t> Given) {
    for (size_t Axis = 0; Axis < To.size() && !Given.empty(); ++Axis)
      To[Axis] = Pool.constant(Axis < Given.size() ? Given[Axis] : 1);
  };
  Request.Visible = true;
  Set(Request.Block, Declared.Block);
  Set(Request.Grid, Declared.Grid);
  if (Declared.SharedBytes)
    Request.SharedBytes = Pool.constant(*Declared.SharedBytes);
  for (auto [Parameter, Argument] :
       llvm::zip(Kernel.parameters(), Request.Arguments)) {
    const auto Given = Declared.Arguments.find(Parameter->getNameAsString());
    if (Given == Declared.Arguments.end())
      continue;
    if (Parameter->getType()->isIntegralOrEnumerationType())
      Argument = Pool.constant(Given->second);
    else if (Object *Buffer = soleObject(Argument);
             Buffer && Parameter->getType()->isPointerType())
      Buffer->Size =
          Pool.constant(Given->second) *
          std::max<int64_t>(Buffer->Type ? Buffer->Type.bytes() : 1, 1);
  }
}

} // namespace

Evaluator::Evaluator(HostRun &Run, bool RunKernels)
    : Run(Run), Pool(Run.Terms), Heap(Run), RunKernels(RunKernels),
      DeviceChoice(Heap.lasting(Space::Static)), Guard(Pool.truth(true)),
      Facts(Guard), Work(allow(HostSteps)) {
  chooseDevice({});
}

Term Evaluator::currentDevice() {
  const Term Device = peek({DeviceChoice.Address}, Scalar::integer());
  // A choice between 0 and 1 is held as its condition.
  return Range::boolean().contains(Device.range()) ? settled(Device) : Device;
}

void Evaluator::chooseDevice(Term Device) {
  poke({DeviceChoice.Address}, Device ? Device : Pool.result({0, MostGpus - 1}),
       Scalar::integer());
}

Term Evaluator::unknownArgument(const ParmVarDecl &Parameter) {
  const QualType Type = Parameter.getType();
  const Term Value = Heap.unknown(scalarOf(Type).value_or(Scalar::pointer()));
  const Symbol *Var = Value.symbol();
  if (Var && Var->Pointee) {
    Object &Pointee = *Var->Pointee;
    Pointee.Name = Parameter.getNameAsString();
    Pointee.Origin = Place::of(Parameter);
    const QualType Element = scalarOf(Type) ? Type->getPointeeType() : Type;
    if (!Element.isNull() && !Element->isVoidType())
      Pointee.Type = typeRef(Element);
    if (!Kernel)
      describeDlpackTensor(*this, Pointee);
  } else if (Var) {
    Var->Name = Parameter.getNameAsString();
    if (InMain && Parameter.getDeclContext() == Run.Entry)
      Var->From = Source::User;
    applyRange(Value, &Parameter);
  }
  return Value;
}

void Evaluator::runEntry(const FunctionDecl &Entry) {
  Run.Entry = &Entry;
  InMain = Entry.isMain();
  const Effects StartUp = InMain ? effects().ofStartUp() : Effects();
  for (const VarDecl *Var : StartUp.Variables)
    SetBeforeMain.insert(Var->getCanonicalDecl());
  if (InMain && !StartUp.UsesCuda)
    chooseDevice(Pool.constant(0));
  Run.FirstDevice = currentDevice();
  Frames.emplace_back().Context = &Entry.getASTContext();
  Call C = {.Callee = &Entry, .ResultType = Entry.getReturnType()};
  if (isa<CXXMethodDecl>(Entry))
    C.This = Heap.unknown(Scalar::pointer());
  enterRoot(Entry, C);
  Run.Returns = both(Guard, Facts);
  Run.Result = C.Result;
  Frames.pop_back();
}

void Evaluator::runUnlaunched(const FunctionDecl &Target,
                              const DeclaredLaunch *Declared) {
  Frames.emplace_back().Context = &Target.getASTContext();
  frame().Outside = Place::of(Target);
  LaunchRequest Request;
  Request.Visible = false;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Request.Block[Axis] = Pool.input({1, MaxBlockExtent[Axis]});
    Request.Grid[Axis] = Pool.input({1, MaxGridExtent[Axis]});
  }
  Request.SharedBytes = Pool.input(Scalar::size().range());
  Request.Stream = Pool.constant(0);
  for (const ParmVarDecl *Parameter : Target.parameters())
    Request.Arguments.push_back(unknownArgument(*Parameter));
  if (Declared) {
    if (const Place At = Declared->At.in(context()); At.isValid())
      frame().Outside = At;
    applyDeclared(*Declared, Target, Request);
  }
  launchKernel(&Target, Request, nullptr);
  Run.Returns = Guard;
  Frames.pop_back();
}

} // namespace cudatidy
