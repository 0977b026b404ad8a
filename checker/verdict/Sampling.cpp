#include "verdict/Sampling.h"

#include "execution/Replay.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

#include <ranges>

namespace cudatidy {
namespace {

/// Along x: where the data ends, in a grid that goes on past it; or else 0.
int64_t lastBusyBlock(const LoopNest &Kernel, const Scenario &World) {
  const Term Index = Kernel.Code.BlockIdx[0];
  const auto Guarded = llvm::find_if(Kernel.Accesses, [](const Access *A) {
    return A->Target && A->Target->Size && mentions(A->Guard, Role::BlockIdx);
  });
  if (Guarded == Kernel.Accesses.end() || World.TriedGrid)
    return 0;
  Assignment Values = World.Values;
  // A loop that strides over the grid ends in its last round.
  const Loop *Stride = (*Guarded)->Inside;
  while (Stride && Stride->Inside)
    Stride = Stride->Inside;
  const Term Round = Stride ? Stride->Iteration : Index;
  const Term Works = atStart((*Guarded)->Guard, {Index, Round});
  auto CountWhile = [&](Term Variable, int64_t Most) {
    const auto All = std::views::iota(int64_t{0}, Most);
    return std::ranges::partition_point(All,
                                        [&](int64_t Value) {
                                          Values.set(Variable, Value);
                                          return Values.satisfies(Works);
                                        }) -
           All.begin();
  };
  Values.set(Index, 0);
  Values.set(Round,
             std::max<int64_t>(CountWhile(Round, Round.range().High) - 1, 0));
  const int64_t Busy = CountWhile(Index, World.Grid[0]);
  return Busy == World.Grid[0] ? 0 : std::max<int64_t>(Busy - 1, 0);
}

} // namespace

std::vector<Triple> sampleBlocks(const LoopNest &Kernel,
                                 const Scenario &World) {
  const Triple Cluster = Replay::clusterOf(Kernel);
  std::vector<Triple> Blocks = {{}};
  const bool Meet = World.Uneven == Scenario::Remainder::None;
  Triple Last = {};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Last[Axis] = (World.Grid[Axis] - 1) / Cluster[Axis] * Cluster[Axis];
    if (Meet && Last[Axis] > 0)
      Blocks.emplace_back()[Axis] = Cluster[Axis];
  }
  Triple Edge = {lastBusyBlock(Kernel, World) / Cluster[0] * Cluster[0]};
  for (const Triple &Block : {Edge, Last})
    if (!llvm::is_contained(Blocks, Block))
      Blocks.push_back(Block);
  return Blocks;
}

} // namespace cudatidy
