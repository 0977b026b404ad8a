// A run that starts from a call in another unit.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"
#include "summaries/ForeignCall.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Makes the objects and terms of \p Foreign, and returns the terms by their
/// references.
std::vector<Term> restore(const ForeignCall &Foreign, Memory &Heap,
                          TermPool &Pool, ASTContext &Context) {
  llvm::SmallVector<Object *> Objects;
  for (const ForeignCall::StoredObject &Stored : Foreign.Objects)
    Objects.push_back(&Heap.lasting(Stored.Where));
  std::vector<Term> Terms(1);
  for (const ForeignCall::StoredTerm &Stored : Foreign.Terms) {
    SmallVector<Term, 8> Operands;
    for (const ForeignCall::TermRef Operand : Stored.Operands)
      Operands.push_back(Terms[Operand]);
    if (Stored.Kind != Op::Var) {
      Terms.push_back(build(Pool, Stored.Kind, Operands, Stored.Value,
                            Stored.Values, Stored.Coefficients));
    } else if (Stored.Value != 0) {
      Terms.push_back(Objects[Stored.Value - 1]->Address);
    } else {
      Terms.push_back(Pool.input(Stored.Values));
      if (const Symbol *Var = Terms.back().symbol())
        std::tie(Var->Name, Var->From) = std::tie(Stored.Name, Stored.From);
    }
  }
  for (const auto [Stored, Made] : llvm::zip(Foreign.Objects, Objects)) {
    Made->Size = Terms[Stored.Size];
    Made->Name = Stored.Name;
    Made->Origin = Stored.Origin.in(Context);
    Made->OfTensor = Stored.OfTensor;
    Made->Escaped = true;
    for (const ForeignCall::StoredCell &Held : Stored.Cells)
      Made->Held.Cells[Held.Offset] = {Terms[Held.Value], Held.Type};
  }
  return Terms;
}

} // namespace

void Evaluator::runCalled(const FunctionDecl &Definition,
                          const ForeignCall &Foreign) {
  Frames.emplace_back().Context = &Definition.getASTContext();
  const std::vector<Term> Terms = restore(Foreign, Heap, Pool, context());
  Facts = Terms[Foreign.Condition];
  // A launch is an event of its own; a call is only a link to later ones.
  for (const ForeignCall::Step &Link : llvm::reverse(
           ArrayRef(Foreign.Chain).drop_front(Foreign.isLaunch() ? 1 : 0)))
    frame().Via = &Run.CallSites.emplace_back(Link.At.in(context()), nullptr,
                                              frame().Via, Link.Callee);
  frame().Outside = Foreign.Chain.front().At.in(context());
  // The caller may have opted a kernel in, or waited.
  emit<OpaqueCall>(nullptr);

  Call C = {.Callee = &Definition,
            .This = Terms[Foreign.This],
            .ResultType = Definition.getReturnType()};
  for (const auto [Parameter, Argument] :
       llvm::zip(Definition.parameters(), Foreign.Arguments)) {
    C.Values.push_back(Argument ? Terms[Argument]
                                : unknownArgument(*Parameter));
    C.Arguments.push_back(nullptr);
    const QualType Element = Parameter->getType()->getPointeeType();
    for (const Target &T : targetsOf(C.Values.back()))
      if (T.Pointee && !T.Pointee->Type && !Element.isNull() &&
          !Element->isVoidType())
        T.Pointee->Type = typeRef(Element);
  }

  if (Foreign.isLaunch()) {
    auto At = [&](size_t I) { return Terms[Foreign.Configuration[I]]; };
    launchKernel(&Definition,
                 {.Grid = {At(0), At(1), At(2)},
                  .Block = {At(3), At(4), At(5)},
                  .SharedBytes = At(6),
                  .Stream = At(7),
                  .Arguments = {C.Values.begin(), C.Values.end()}},
                 nullptr);
  } else {
    Run.Entry = &Definition;
    enterRoot(Definition, C);
    Run.Result = C.Result;
  }
  Run.Returns = both(Guard, Facts);
  Frames.pop_back();
}

} // namespace cudatidy
