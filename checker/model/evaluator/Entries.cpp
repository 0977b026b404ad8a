// Where a run starts: a host function, or a kernel that nothing launches.
#include "model/evaluator/Evaluator.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr int64_t HostSteps = 400'000;

} // namespace

Evaluator::Evaluator(HostRun &Run, bool RunKernels)
    : Pool(Run.Terms), Heap(Run), Guard(Pool.truth(true)), Run(Run),
      RunKernels(RunKernels), Facts(Guard), StepLimit(HostSteps) {}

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
  } else if (Var) {
    Var->Name = Parameter.getNameAsString();
  }
  return Value;
}

void Evaluator::runEntry(const FunctionDecl &Entry) {
  Run.Entry = &Entry;
  InMain = Entry.isMain();
  Frames.emplace_back().Context = &Entry.getASTContext();
  Call C = {.Callee = &Entry, .ResultType = Entry.getReturnType()};
  if (isa<CXXMethodDecl>(Entry))
    C.This = Heap.unknown(Scalar::pointer());
  enter(Entry, C);
  Run.Returns = both(Guard, Facts);
  Run.Result = C.Result;
  Frames.pop_back();
}

void Evaluator::runUnlaunched(const FunctionDecl &Target) {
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
  launchKernel(&Target, Request, nullptr);
  Run.Returns = Guard;
  Frames.pop_back();
}

} // namespace cudatidy
