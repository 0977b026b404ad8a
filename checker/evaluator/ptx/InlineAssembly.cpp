// Passes an `asm` statement's operands to the PTX interpreter, and back.
#include "evaluator/ptx/Interpreter.h"

using namespace clang;

namespace cudatidy {

void Evaluator::executeAssembly(const GCCAsmStmt &Asm) {
  llvm::SmallVector<LValue, 4> Homes;
  std::vector<PtxOperand> Operands;
  for (const auto [I, Output] : llvm::enumerate(Asm.outputs())) {
    const LValue &Home = Homes.emplace_back(lvalue(Output));
    const std::optional<Scalar> Type = scalarOf(Output->getType());
    // Reading what a wgmma accumulates, only to hand it on, costs much and says
    // nothing.
    const Object *Holder = soleObject(Home.Address);
    const bool IsRead =
        Type && Asm.isOutputPlusConstraint(I) &&
        !(Holder && Holder->Accumulates && Asm.getNumOutputs() > 1);
    Operands.push_back({.Value = IsRead ? peek(Home, *Type) : Term(),
                        .Home = Home.Address,
                        .Bytes = typeRef(Output->getType()).bytes()});
  }
  const bool GoesOnReading =
      StringRef(Asm.getAsmString()).contains("wgmma.mma_async");
  // Clang leaves an input as an lvalue if the host has no such constraint.
  for (const auto [I, Input] : llvm::enumerate(Asm.inputs())) {
    const bool IsValue = scalarOf(Input->getType()) &&
                         !StringRef(Asm.getInputConstraint(I)).contains('m');
    Operands.push_back({.Value = IsValue ? scalar(Input) : evaluate(Input)});
    if (const Expr *Variable = Input->IgnoreParenImpCasts();
        GoesOnReading && Asm.getInputConstraint(I) == "r" &&
        Variable->isLValue() &&
        !Variable->HasSideEffects(context(),
                                  /*IncludePossibleEffects=*/false)) {
      Operands.back().Source = lvalue(Variable).Address;
      Operands.back().Bytes = typeRef(Variable->getType()).bytes();
    }
  }
  if (isAbandoning())
    return;

  if (Kernel) {
    PtxInterpreter(*this, Asm, Operands).run(PtxText(Asm.getAsmString()));
  } else {
    for (PtxOperand &Given : Operands) {
      if (!Given.Home && soleObject(Given.Value))
        invalidate(Given.Value, &Asm);
      Given = {.Written = true};
    }
  }

  for (const auto [Output, Home, Given] :
       llvm::zip(Asm.outputs(), Homes, Operands)) {
    const std::optional<Scalar> Type = scalarOf(Output->getType());
    Term Value = Given.Value;
    if (!Given.Written)
      continue;
    if (!Type) {
      invalidate(Home.Address, &Asm);
      continue;
    }
    if (!Value)
      Value = Heap.unknown(*Type);
    else if (Type->isInteger() && (Value.is(Op::Apply) || Value.is(Op::Ratio)))
      Value = Heap.derived(Value, *Type);
    else if (Type->isInteger())
      Value = wrap(Value, Type->Bytes * CHAR_BIT, Type->Kind == Scalar::Signed);
    store(Home, Value, Output->getType(), Output);
  }
}

} // namespace cudatidy
