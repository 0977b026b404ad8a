#include "driver/KernelRows.h"

#include "findings/Reporter.h"
#include "proof/Proof.h"
#include "syntax/Kernels.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {
namespace {

std::string joinedExtents(std::vector<std::string> Parts) {
  while (Parts.size() > 1 && Parts.back() == "1")
    Parts.pop_back();
  return llvm::join(Parts, "x");
}

std::string extentsText(const Extents &Terms) {
  std::vector<std::string> Parts;
  for (const Term Extent : Terms)
    Parts.push_back(Extent.constant() ? std::to_string(Extent.value()) : "?");
  return joinedExtents(Parts);
}

std::string blockText(const KernelRun &Run) {
  std::vector<std::string> Choices;
  for (const auto &World : Run.explored().Shapes)
    Choices.push_back((World->TriedBlock || World->AssumedBlock ? "~" : "") +
                      joinedExtents({std::to_string(World->Block[0]),
                                     std::to_string(World->Block[1]),
                                     std::to_string(World->Block[2])}));
  return Choices.empty() ? extentsText(Run.Site.Block)
                         : llvm::join(Choices, "|");
}

int64_t parameterBytes(const clang::FunctionDecl &Kernel) {
  const clang::ASTContext &Context = Kernel.getASTContext();
  int64_t Total = 0;
  for (const clang::ParmVarDecl *Parameter : Kernel.parameters()) {
    const clang::QualType Type = Parameter->getType()->isReferenceType()
                                     ? Context.VoidPtrTy
                                     : Parameter->getType();
    if (const int64_t Bytes = TypeRef{Type, &Context}.bytes())
      Total = llvm::alignTo(Total,
                            Context.getTypeAlignInChars(Type).getQuantity()) +
              Bytes;
  }
  return Total;
}

/// Counts places in the code. One is safe only if it is so on every way there.
void tally(const KernelRun &Run, KernelRow &Row) {
  struct Verdict {
    bool Reported = false;
    llvm::StringRef Undecided;
  };
  llvm::DenseSet<const Event *> Faulty;
  for (const Fault &F : Run.explored().Faults)
    if (!isOnlyPossible(F.Assumes))
      Faulty.insert_range(std::array{F.At, F.isConflict() ? F.Other : F.At});
  const OpenQuestions Open = prove(Run);
  std::map<std::tuple<bool, clang::SourceLocation, clang::SourceLocation>,
           Verdict>
      Places;
  for (const Access *A : Run.Shape.Accesses) {
    if (!isShared(*A) && !isGlobal(*A))
      continue;
    Verdict &Own =
        Places[{isShared(*A), A->At.Range.getBegin(), A->At.Range.getEnd()}];
    Own.Reported |= Faulty.contains(A);
    if (Own.Undecided.empty())
      Own.Undecided = Open.lookup(A);
  }
  for (const auto &[Key, Own] : Places) {
    AccessTally &Tally = std::get<bool>(Key) ? Row.Shared : Row.Global;
    if (Own.Reported)
      ++Tally.Reported;
    else if (Own.Undecided.empty())
      ++Tally.Safe;
    else
      ++Tally.Undecided[Own.Undecided.str()];
  }
}

} // namespace

KernelRow rowOf(const KernelRun &Run) {
  KernelRow Row = {
      .Definition = locate(Place::of(*Run.Code.Kernel)),
      .Launch = Run.Site.Visible ? locate(Run.Site.At) : Location(),
      .Name = instanceName(*Run.Code.Kernel),
      .Grid = extentsText(Run.Site.Grid),
      .Block = blockText(Run),
      .ParameterBytes = parameterBytes(*Run.Code.Kernel),
      .SharedBytes = std::to_string(Run.Code.staticSharedBytes()) + "+?"};
  // The figures are those of the largest block.
  const auto &Shapes = Run.explored().Shapes;
  const auto Largest =
      llvm::max_element(Shapes, [](const auto &A, const auto &B) {
        return volume(A->Block) < volume(B->Block);
      });
  if (const std::optional<int64_t> Shared =
          Shapes.empty() ? std::nullopt : Run.sharedBytesIn(**Largest)) {
    const Residency Held = residencyOn(Run.Code.Device->Gpus.front().Gpu,
                                       volume((*Largest)->Block), *Shared);
    Row.SharedBytes = std::to_string(*Shared);
    Row.ResidentBlocks = Held.Blocks;
    Row.BindingLimit = Held.Limit;
  }
  tally(Run, Row);
  return Row;
}

} // namespace cudatidy
