// Inline PTX: barriers, plain loads, stores and copies, and the lane number are
// understood, and the rest is opaque.
#include "evaluator/Evaluator.h"
#include "evaluator/ptx/Ptx.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {

void Evaluator::executeTransfer(const PtxTransfer &Moved, const Stmt &At) {
  Term Runs = Moved.Predicate ? Moved.Predicate : Pool.truth(true);
  if (Moved.Lanes > 0)
    Runs =
        both(Runs, less(threadRank() % WarpSize, Pool.constant(Moved.Lanes)));
  auto Touch = [&](Term Pointer, Access::Mode How) {
    for (Access *A : access({Pointer}, How, context().CharTy, &At)) {
      A->Guard = both(A->Guard, Runs);
      A->Width = A->Alignment = Moved.Bytes;
      A->Async = A->writes() && Moved.Is == PtxTransfer::Kind::AsyncCopy;
    }
  };
  // A warp loads its matrices together.
  auto MeetWarp = [&] {
    if (Moved.Is != PtxTransfer::Kind::MatrixLoad)
      return;
    auto &Wait = emit<Barrier>(&At);
    Wait.Among = Barrier::Scope::Group;
    Wait.GroupSize = WarpSize;
  };
  MeetWarp();
  if (Moved.From && Moved.ReadsAll)
    Touch(Moved.From, Access::Mode::Read);
  MeetWarp();
  if (Moved.To) {
    Touch(Moved.To, Access::Mode::Write);
    forget(Moved.To);
  }
}

void Evaluator::executeOrdering(const GCCAsmStmt &Asm,
                                llvm::ArrayRef<Term> Operands) {
  const std::string Code = Asm.getAsmString();
  for (const PtxCopyStep &Step : readCopySteps(Code, Operands)) {
    if (Step.Commits) {
      emit<CopyCommit>(&Asm);
      continue;
    }
    auto &Wait = emit<CopyWait>(&Asm);
    Wait.ForAll = !Step.Spared;
    Wait.Spared = Step.Spared.value_or(0);
  }
  if (isBlockBarrier(Code))
    emit<Barrier>(&Asm);
  else if (mayOrderThreads(Code))
    mayOrder(Gap::Kind::Assembly, &Asm, opcodeOf(Code));
  if (isFence(Code))
    emit<Fence>(&Asm);
}

void Evaluator::executeAssembly(const GCCAsmStmt &Asm) {
  const std::string Text = Asm.getAsmString();
  const llvm::StringRef Code = Text;

  llvm::SmallVector<Term, 8> Inputs;
  llvm::SmallVector<Term, 8> Operands(Asm.getNumOutputs());
  for (const Expr *Input : Asm.inputs())
    Operands.push_back(Inputs.emplace_back(evaluate(Input)));
  Operands.push_back(Pool.constant(0));
  bool TouchesMemory = Code.contains('[');
  if (const auto Moved = Kernel ? readTransfer(Code, Operands) : std::nullopt) {
    executeTransfer(*Moved, Asm);
  } else {
    if (Kernel && (TouchesMemory || reachesGpuMemory(Inputs)))
      gap(Gap::Kind::Assembly, &Asm, opcodeOf(Code));
    for (const Term Input : Inputs) {
      TouchesMemory |= soleObject(Input) != nullptr;
      if (soleObject(Input))
        invalidate(Input, &Asm);
      else
        invalidateAddressed(Input, &Asm);
    }
  }
  if (Kernel)
    executeOrdering(Asm, Operands);
  if (Code.trim().starts_with("trap") || Code.trim().starts_with("exit"))
    abortIf(Pool.truth(true), &Asm);

  for (const auto [I, Output] : llvm::enumerate(Asm.outputs())) {
    const LValue To = lvalue(Output);
    const std::optional<Scalar> Type = scalarOf(Output->getType());
    if (!Type) {
      invalidate(To.Address, &Asm);
      continue;
    }
    llvm::SmallVector<Term, 8> Sources = Inputs;
    Sources.push_back(Asm.isOutputPlusConstraint(I)
                          ? peek(To, *Type)
                          : Pool.constant(static_cast<int64_t>(I)));
    Term Value;
    if (Kernel && Code.contains("%laneid"))
      Value = threadRank() % WarpSize;
    else if (Type->Kind == Scalar::Float && !TouchesMemory)
      Value = applied(Code, Sources);
    else
      Value = Heap.untracked(
          {Heap.unknown(Scalar::integer()), applied(Code, Sources)}, *Type);
    store(To, Value, Output->getType(), Output);
  }
}

} // namespace cudatidy
