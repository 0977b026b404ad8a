// Calls of functions that another unit defines, for what they give back.
#include "evaluator/Evaluator.h"
#include "frontend/UnreadBodies.h"
#include "summaries/Export.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Of one object that a call fills.
constexpr size_t MostOutputs = 32;

} // namespace

bool Evaluator::isForeign(const Decl &D) const {
  return Run.Foreign && !Run.Foreign->Imported.empty() &&
         llvm::any_of(llvm::make_second_range(Run.Foreign->Imported),
                      [&](const FunctionDecl *Definition) {
                        return &Definition->getASTContext() ==
                               &D.getASTContext();
                      });
}

bool Evaluator::followImported(Call &C) {
  const FunctionDecl *Definition =
      Run.Foreign && !Kernel
          ? Run.Foreign->Imported.lookup(C.Callee->getCanonicalDecl())
          : nullptr;
  if (!Definition)
    return false;
  // Its own unit is still told of the call, and checks it there.
  auto &Event = emit<OpaqueCall>(C.Site);
  Event.Callee = C.Callee;
  Event.MayUseCuda = false;
  Event.Exported = exportCall(Run, Event, *C.Callee, C.Values, C.This);
  follow(*Definition, C);
  return true;
}

std::vector<Term> Evaluator::outputsOf(const Call &C) {
  if (!Run.Foreign || !C.Callee || isDefinedInUnit(*C.Callee) ||
      !llvm::binary_search(Run.Foreign->Available,
                           isa<CXXConstructorDecl>(C.Callee) ||
                                   C.Callee->getIdentifier()
                               ? C.Callee->getNameAsString()
                               : ""))
    return {};
  std::vector<Term> Outputs;
  auto AddContents = [&](Term Address, QualType Type) {
    if (!Address || Type.isConstQualified() || typeRef(Type).bytes() == 0)
      return;
    // Only what the caller's own variables hold is read without a trace.
    if (const Object *Holder = soleObject(Address);
        Holder && Holder->isPageable())
      for (const Leaf &Part : leavesOf(Type).take_front(MostOutputs))
        Outputs.push_back(peek({Address + Part.Offset}, Part.Type));
  };
  if (scalarOf(C.ResultType))
    Outputs.push_back(C.Result);
  else
    AddContents(C.Destination, C.ResultType);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
      Method && Method->isInstance())
    AddContents(C.This, Method->getFunctionObjectParameterType());
  for (const auto [Parameter, Value] :
       llvm::zip(C.Callee->parameters(), C.Values))
    if (const QualType Type = Parameter->getType()->getPointeeType();
        !Type.isNull())
      AddContents(Value, Type);
  return Outputs;
}

} // namespace cudatidy
