// Inline PTX: barriers, plain loads, stores and copies, and the lane number are
// understood, and the rest is opaque.
#include "evaluator/Evaluator.h"
#include "evaluator/ptx/Ptx.h"
#include "trace/Opaque.h"

#include "llvm/Support/Regex.h"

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

void Evaluator::invalidateAddressed(Term Value, const Stmt *At) {
  for (const Term Pointer : pointersBehind(Value))
    invalidate(Pointer, At);
}

void Evaluator::executeAssembly(const GCCAsmStmt &Asm) {
  static const llvm::Regex BlockBarrier(
      "^[[:space:]]*bar(rier)?(\\.cta)?\\.sync(\\.aligned)?[[:space:]]+0[[:"
      "space:]]*;[[:space:]]*$");
  static const llvm::Regex MayOrder("(^|[^a-z])m?bar(rier)?\\.|%bar|call ");
  const std::string Text = Asm.getAsmString();
  const llvm::StringRef Code = Text;

  llvm::SmallVector<Term, 8> Inputs = {Pool.constant(0)};
  llvm::SmallVector<Term, 8> Operands(Asm.getNumOutputs());
  for (const Expr *Input : Asm.inputs())
    Operands.push_back(Inputs.emplace_back(evaluate(Input)));
  bool TouchesMemory = Code.contains('[');
  if (const auto Moved = Kernel ? readTransfer(Code, Operands) : std::nullopt) {
    executeTransfer(*Moved, Asm);
  } else {
    for (const Term Input : Inputs) {
      TouchesMemory |= soleObject(Input) != nullptr;
      if (soleObject(Input))
        invalidate(Input, &Asm);
      else
        invalidateAddressed(Input, &Asm);
    }
  }
  if (Kernel && Code.contains("cp.async.wait_"))
    emit<CopyWait>(&Asm);
  if (Kernel && BlockBarrier.match(Code))
    emit<Barrier>(&Asm);
  else if (Kernel && MayOrder.match(Code))
    emit<Barrier>(&Asm).Among = Barrier::Scope::Unknown;
  if (Kernel && (Code.contains("membar") || Code.contains("fence") ||
                 Code.contains(".acq") || Code.contains(".rel")))
    emit<Fence>(&Asm);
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
    Sources[0] = Asm.isOutputPlusConstraint(I)
                     ? peek(To, *Type)
                     : Pool.constant(static_cast<int64_t>(I));
    Term Value;
    if (Kernel && Code.contains("%laneid"))
      Value = threadRank() % WarpSize;
    else if (Type->Kind == Scalar::Float && !TouchesMemory)
      Value = applied(Code, Sources);
    else
      Value = Heap.untracked(Sources, *Type);
    store(To, Value, Output->getType(), Output);
  }
}

} // namespace cudatidy
