#include "witness/Grid.h"

#include "execution/Replay.h"
#include "syntax/CallGraph.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cudatidy {
namespace {

/// racecheck passes over a write that changes nothing, and sees only the
/// schedules that happen, so one block is too few.
constexpr int64_t EnoughBlocks = 256;

bool asksOfGrid(const Stmt &S) {
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S))
    return llvm::any_of(std::array<StringRef, 2>{"nctaid", "nclusterid"},
                        [Text = Asm->getAsmString()](StringRef Register) {
                          return StringRef(Text).contains(Register);
                        });
  const auto *Name = dyn_cast<DeclRefExpr>(&S);
  if (const IdentifierInfo *Id =
          Name ? Name->getDecl()->getIdentifier() : nullptr)
    return llvm::is_contained<StringRef>({"gridDim", "this_grid"},
                                         Id->getName());
  return false;
}

bool mayKnowItsGrid(const FunctionDecl &Kernel) {
  CallGraph Calls(Walk::Run);
  llvm::SetVector<const FunctionDecl *> Reached;
  if (const FunctionDecl *Definition = Kernel.getDefinition())
    Reached.insert(Definition);
  bool Knows = false;
  for (size_t Index = 0; Index < Reached.size() && !Knows; ++Index) {
    const FunctionDecl &Next = *Reached[Index];
    forEachStmt(Next, Walk::Run,
                [&](const Stmt &S) { Knows |= asksOfGrid(S); });
    Calls.add(Next);
    for (const CallEdge &Edge : Calls.callsFrom(Next))
      if (const FunctionDecl *Definition = Edge.Callee->getDefinition())
        Reached.insert(Definition);
  }
  return Knows;
}

} // namespace

Triple gridToLaunch(const KernelRun &Run, const Fault &F) {
  Triple Grid = F.World->Grid;
  const bool IsOfOneBlock = F.target() && isShared(F.access());
  if (!IsOfOneBlock || !Run.Code.Complete || Run.Site.Cooperative ||
      mayKnowItsGrid(*Run.Code.Kernel))
    return Grid;
  int64_t Wanted = EnoughBlocks;
  for (const auto [Extent, Position, Cluster] :
       llvm::zip_equal(Grid, F.Block, Replay::clusterOf(Run.Shape))) {
    const int64_t Last = std::max(Position, Wanted - 1);
    Extent = std::min(Extent, Last - (Last % Cluster) + Cluster);
    Wanted /= std::max<int64_t>(Extent, 1);
  }
  return Grid;
}

} // namespace cudatidy
