// Inline PTX: barriers and the lane number are understood, and the rest is
// opaque.
#include "model/evaluator/Evaluator.h"
#include "model/evaluator/Opaque.h"

#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudatidy {

void Evaluator::executeAssembly(const GCCAsmStmt &Asm) {
  static const llvm::Regex BlockBarrier(
      "^[[:space:]]*bar(rier)?(\\.cta)?\\.sync(\\.aligned)?[[:space:]]+0[[:"
      "space:]]*;[[:space:]]*$");
  static const llvm::Regex MayOrder("(^|[^a-z])m?bar(rier)?\\.|%bar|call ");
  const std::string Text = Asm.getAsmString();
  const llvm::StringRef Code = Text;

  llvm::SmallVector<Term, 8> Inputs = {Pool.constant(0)};
  bool TouchesMemory = Code.contains('[');
  for (const Expr *Input : Asm.inputs()) {
    Inputs.push_back(evaluate(Input));
    if (soleObject(Inputs.back())) {
      TouchesMemory = true;
      surrender(Inputs.back(), &Asm);
    }
  }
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
      surrender(To.Address, &Asm);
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
      Value = Heap.lost(Sources, *Type);
    store(To, Value, Output->getType(), Output);
  }
}

} // namespace cudatidy
