// Barriers, warp operations, cached loads and conversions of addresses.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {
namespace {

bool blockBarrier(Evaluator &E, Call &C) {
  auto &Event = E.emit<Barrier>(C.Site);
  if (C.Values.empty())
    return true;
  // The threads' vote is data that the whole block shares.
  Event.Vote = C.Values[0];
  C.Result = Event.Result = E.memory().read(
      E.memory().lasting(Space::Shared), E.pool().constant(0),
      nameOf(C).ends_with("count") ? Scalar::integer() : Scalar::boolean(), {});
  return true;
}

bool hasMask(const Call &C) { return nameOf(C).contains("sync"); }

void setMask(const Call &C, WarpOperation &Event) {
  Event.Name = nameOf(C);
  Event.Maskless = !hasMask(C);
  Event.Mask = hasMask(C) ? C.Values[0] : Term();
}

bool warpBarrier(Evaluator &E, Call &C) {
  Primitives(E, C.Site).syncWarp(C.Values[0], nameOf(C));
  return true;
}

bool warpShuffle(Evaluator &E, Call &C) {
  const size_t Value = hasMask(C) ? 1 : 0;
  setMask(C, shuffle(E, C, Value, C.Values[Value + 2]));
  return true;
}

Term ballot(Evaluator &E, Term Predicate) {
  return E.pool().make(Op::Ballot,
                       {both(E.guard(), Predicate), E.threadRank()});
}

bool vote(Evaluator &E, Call &C) {
  setMask(C, E.emit<WarpOperation>(C.Site));
  const Term Holds = nonZero(C.Values.back());
  const bool All = nameOf(C).starts_with("__all");
  Term Lanes = ballot(E, All ? negation(Holds) : Holds);
  if (hasMask(C))
    Lanes = bitAnd(Lanes, C.Values[0]);
  if (nameOf(C).starts_with("__ballot"))
    C.Result = Lanes;
  else
    C.Result = All ? equal(Lanes, 0) : nonZero(Lanes);
  return true;
}

bool activeMask(Evaluator &E, Call &C) {
  C.Result = ballot(E, E.pool().truth(true));
  return true;
}

bool combine(Evaluator &E, Call &C) {
  setMask(C, E.emit<WarpOperation>(C.Site));
  if (nameOf(C).starts_with("__reduce") && C.Values[0].constant())
    agree(E, C, C.Values[1], E.pool().constant(WarpSize));
  else
    E.handOver(C);
  return true;
}

bool loadAs(Evaluator &E, Call &C, QualType Type) {
  if (!C.Destination) {
    C.Result = E.load({C.Values[0]}, Type, C.Site);
    return true;
  }
  const Term Value = E.digest(C.Values[0], Type);
  for (Access *A : E.access({C.Values[0]}, Access::Mode::Read, Type, C.Site))
    A->Value = Value;
  E.fillFrom(Value, C.Destination, Type);
  return true;
}

bool cachedLoad(Evaluator &E, Call &C) { return loadAs(E, C, C.ResultType); }

/// It goes past the L1 cache, and so serves to poll.
bool coherentLoad(Evaluator &E, Call &C) {
  return loadAs(E, C, C.ResultType.withVolatile());
}

bool threadLoad(Evaluator &E, Call &C) {
  // `LOAD_CG`, `LOAD_CV` and `LOAD_VOLATILE`.
  constexpr std::array Coherent = {2, 4, 6};
  const TemplateArgument &Modifier =
      C.Callee->getTemplateSpecializationArgs()->get(0);
  if (!C.Callee->getParamDecl(0)->getType()->isPointerType())
    return false;
  return llvm::is_contained(Coherent, Modifier.getAsIntegral())
             ? coherentLoad(E, C)
             : cachedLoad(E, C);
}

bool cachedStore(Evaluator &E, Call &C) {
  const QualType Type = C.Callee->getParamDecl(1)->getType();
  const Term Value = E.valueOf(C, 1);
  for (Access *A : E.access({C.Values[0]}, Access::Mode::Write, Type, C.Site))
    A->Value = Value;
  E.fillFrom(Value, C.Values[0], Type);
  return true;
}

bool toShared(Evaluator & /*E*/, Call &C) {
  C.Result = sharedAddress(C.Values[0]);
  return true;
}

bool fromShared(Evaluator & /*E*/, Call &C) {
  C.Result = asPointer(C.Values[0]);
  return true;
}

bool sameAddress(Evaluator & /*E*/, Call &C) {
  C.Result = C.Values[0];
  return true;
}

bool mapShared(Evaluator &E, Call &C) {
  C.Result = E.peers().inBlock(C.Values[0], C.Values[1]);
  return true;
}

template <bool Arrives, bool Waits> bool clusterBarrier(Evaluator &E, Call &C) {
  Primitives(E, C.Site).clusterBarrier(Arrives, Waits,
                                       nameOf(C).ends_with("_relaxed"));
  return true;
}

bool namedBarrier(Evaluator &E, Call &C) {
  Primitives(E, C.Site).namedBarrier(
      C.Values[0], C.Values.size() > 1 ? C.Values[1] : Term(), /*Waits=*/true);
  return true;
}

bool measureCluster(Evaluator &E, Call &C) {
  Primitives Cluster(E, C.Site);
  C.Result = nameOf(C).ends_with("Rank") ? Cluster.rankInCluster()
                                         : Cluster.clusterSize();
  return true;
}

bool waitForDependency(Evaluator &E, Call &C) {
  E.emit<DependencyWait>(C.Site);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or", 0,
     inKernel<blockBarrier>},
    {"__barrier_sync __barrier_sync_count", 1, inKernel<namedBarrier>},
    {"__syncwarp", 1, inKernel<warpBarrier>},
    {"__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync", 4,
     inKernel<warpShuffle>},
    {"__shfl __shfl_up __shfl_down __shfl_xor", 3, inKernel<warpShuffle>},
    {"__ballot_sync __any_sync __all_sync __ballot __any __all", 1,
     inKernel<vote>},
    {"__activemask", 0, inKernel<activeMask>},
    {"__reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync "
     "__reduce_or_sync __reduce_xor_sync __match_any_sync __match_all_sync",
     2, inKernel<combine>},
    {"__ldg __ldca __ldcs __ldlu", 1, inKernel<cachedLoad>},
    {"__ldcg __ldcv", 1, inKernel<coherentLoad>},
    {"cub::ThreadLoad", 1, inKernel<threadLoad>},
    {"__stcg __stcs __stwb __stwt", 2, inKernel<cachedStore>},
    {"__cvta_generic_to_shared __nvvm_get_smem_pointer", 1, inKernel<toShared>},
    {"__cvta_shared_to_generic", 1, inKernel<fromShared>},
    {"__cvta_generic_to_global __cvta_global_to_generic "
     "__cvta_generic_to_grid_constant",
     1, inKernel<sameAddress>},
    {"__cluster_map_shared_rank "
     "cooperative_groups::cluster_group::map_shared_rank",
     2, inKernel<mapShared>},
    {"__cluster_barrier_arrive __cluster_barrier_arrive_relaxed "
     "cooperative_groups::cluster_group::barrier_arrive",
     0, inKernel<clusterBarrier<true, false>>},
    {"__cluster_barrier_wait cooperative_groups::cluster_group::barrier_wait",
     0, inKernel<clusterBarrier<false, true>>},
    {"__clusterRelativeBlockRank __clusterSizeInBlocks", 0,
     inKernel<measureCluster>},
    {"cudaGridDependencySynchronize", 0, inKernel<waitForDependency>},
});

Term sourceLane(StringRef Name, Term Lane, Term Selector, Term Width) {
  const Term Within = Lane % Width;
  // The instruction reads only the low five bits.
  if (Name.contains("_xor"))
    Selector = bitAnd(Selector, Selector.pool().constant(WarpSize - 1));
  if (Name.contains("_up"))
    return select(less(Within, Selector), Lane, Lane - Selector);
  if (Name.contains("_down"))
    return select(less(Within + Selector, Width), Lane + Selector, Lane);
  if (!Name.contains("_xor"))
    return Lane - Within + bitAnd(Selector, Width - 1);
  // A lane may read from an earlier part of the warp, but not a later one.
  const Term Partner = bitXor(Lane, Selector);
  return select(less(Partner, Lane - Within + Width), Partner, Lane);
}

void deliver(Evaluator &E, Call &C, Term Value) {
  if (C.Destination)
    E.fillFrom(Value, C.Destination, C.ResultType);
  else
    C.Result = Value;
}

} // namespace

WarpOperation &shuffle(Evaluator &E, Call &C, size_t Index, Term Width) {
  const Term Value = E.valueOf(C, Index);
  const Term Rank = E.threadRank();
  const Term Lane = Rank % WarpSize;
  auto &Event = E.emit<WarpOperation>(C.Site);
  Event.Width = Width;
  Event.Source =
      Rank - Lane + sourceLane(nameOf(C), Lane, C.Values[Index + 1], Width);
  Event.Result = E.pool().make(Op::Shuffle, {Value, Event.Source});
  const Object *Pointee = soleObject(Value);
  deliver(E, C, Pointee ? E.memory().unknown(Scalar::pointer()) : Event.Result);
  return Event;
}

void agree(Evaluator &E, Call &C, Term Seed, Term Size) {
  const Term Rank = E.threadRank();
  const Term Shared = E.pool().make(
      Op::Shuffle, {applied("collective", Seed), Rank - Rank % Size});
  const std::optional<Scalar> Plain = E.scalarOf(C.ResultType);
  deliver(E, C, Plain ? E.memory().derived(Shared, *Plain) : Shared);
}

llvm::ArrayRef<SummaryEntry> intrinsicSummaries() { return Entries; }

} // namespace cudatidy
