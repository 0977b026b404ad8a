// Cooperative groups. A group's extent comes from its type, or else from a
// number that is kept in the object.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

// A positive extent is that of a tile.
constexpr int64_t WholeBlock = -1;
constexpr int64_t WholeGrid = -2;
constexpr int64_t WholeCluster = -3;
constexpr Scalar ExtentCell = Scalar::integer();

using Builtin = Evaluator::Builtin;

std::optional<int64_t> extentOfType(QualType Type) {
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->getIdentifier())
    return std::nullopt;
  if (Class->getName() == "thread_block" || Class->getName() == "grid_group")
    return Class->getName() == "thread_block" ? WholeBlock : WholeGrid;
  if (Class->getName() == "cluster_group")
    return WholeCluster;
  const auto *Tile = instanceOf(Type);
  if (Tile && Class->getName().contains("tile") &&
      Tile->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
    return Tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
  return std::nullopt;
}

/// The extent of the group that \p C is called on or with.
std::optional<int64_t> extentOf(Evaluator &E, const Call &C) {
  if (!E.onDevice())
    return std::nullopt;
  const Expr *Group = C.ThisArgument;
  if (!Group && isa<CXXMethodDecl>(C.Callee) &&
      !isa<CXXConstructorDecl>(C.Callee))
    return extentOfType(E.context().getCanonicalTagType(
        cast<CXXMethodDecl>(C.Callee)->getParent()));
  if (!Group && !C.Arguments.empty())
    Group = C.Arguments[0];
  if (!Group)
    return std::nullopt;
  if (const auto Extent = extentOfType(Group->IgnoreParenImpCasts()->getType()))
    return Extent;
  const std::optional<int64_t> Kept =
      E.peek({C.ThisArgument ? C.This : C.Values[0]}, ExtentCell).constant();
  return Kept == 0 ? std::nullopt : Kept;
}

bool make(Evaluator &E, Call &C) {
  if (!C.Destination)
    return false;
  const std::optional<int64_t> Extent = extentOfType(C.ResultType);
  Term Kept =
      Extent ? E.pool().constant(*Extent) : E.memory().unknown(ExtentCell);
  if (!Extent && nameOf(C) == "tiled_partition" && C.Values.size() == 2)
    Kept = C.Values[1];
  E.poke({C.Destination}, Kept, ExtentCell);
  return true;
}

bool copy(Evaluator &E, Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  E.poke({C.This},
         Extent ? E.pool().constant(*Extent) : E.memory().unknown(ExtentCell),
         ExtentCell);
  return true;
}

/// Whether \p C is on some of the lanes of one warp.
bool isCoalesced(const Call &C) {
  const Expr *Group =
      C.ThisArgument || C.Arguments.empty() ? C.ThisArgument : C.Arguments[0];
  const CXXRecordDecl *Class =
      Group ? Group->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
            : nullptr;
  return Class && Class->getName() == "coalesced_group";
}

bool synchronise(Evaluator &E, Call &C) {
  if (!E.onDevice())
    return false;
  const std::optional<int64_t> Extent = extentOf(E, C);
  Primitives Emit(E, C.Site);
  if (nameOf(C) == "wait")
    Emit.waitForGroups(Queue::Copy, {});
  else if (nameOf(C) == "wait_prior")
    Emit.waitForGroups(
        Queue::Copy, E.pool().constant(C.Callee->getTemplateSpecializationArgs()
                                           ->get(0)
                                           .getAsIntegral()
                                           .getExtValue()));
  if (Extent == WholeCluster) {
    Emit.clusterBarrier(/*Arrives=*/true, /*Waits=*/true);
    return true;
  }
  if (!Extent && !isCoalesced(C)) {
    E.mayOrder(Gap::Kind::OpaqueCall, C.Site, nameOf(C));
    return true;
  }
  auto &Event = E.emit<Barrier>(C.Site);
  if (Extent == WholeGrid)
    Event.Among = Barrier::Scope::Grid;
  else if (Extent != WholeBlock)
    std::tie(Event.Among, Event.GroupSize) =
        std::pair(Barrier::Scope::Group, Extent.value_or(WarpSize));
  if (!Extent)
    Event.Mask = E.memory().unknown(Scalar::integer());
  return true;
}

Term blockRank(Evaluator &E) {
  const KernelTrace &K = E.kernel();
  return K.BlockIdx[0] +
         K.GridDim[0] * (K.BlockIdx[1] + K.GridDim[1] * K.BlockIdx[2]);
}

/// The block's rank in a group of whole blocks, and how many that has.
std::pair<Term, Term> blocksOf(Evaluator &E, int64_t Extent) {
  const KernelTrace &K = E.kernel();
  if (Extent == WholeGrid)
    return {blockRank(E), K.GridDim[0] * K.GridDim[1] * K.GridDim[2]};
  Primitives Cluster(E, nullptr);
  if (Extent == WholeCluster)
    return {Cluster.rankInCluster(), Cluster.clusterSize()};
  return {E.pool().constant(0), E.pool().constant(1)};
}

Term threadRankIn(Evaluator &E, int64_t Extent) {
  return Extent > 0
             ? E.threadRank() % Extent
             : E.threadRank() + blocksOf(E, Extent).first * E.threadsPerBlock();
}

bool measure(Evaluator &E, Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  if (!Extent)
    return true;
  const StringRef Name = nameOf(C);
  const auto [Block, Blocks] = blocksOf(E, *Extent);
  if (Name == "block_rank" || Name == "num_blocks")
    C.Result = Name == "block_rank" ? Block : Blocks;
  else if (Name == "thread_rank")
    C.Result = threadRankIn(E, *Extent);
  else
    C.Result =
        *Extent > 0 ? E.pool().constant(*Extent) : E.threadsPerBlock() * Blocks;
  return true;
}

/// A tile's place in its parent, where the type says that is the block.
bool measureParent(Evaluator &E, Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  const auto *Tile =
      C.ThisArgument
          ? instanceOf(C.ThisArgument->IgnoreParenImpCasts()->getType())
          : nullptr;
  if (!Extent || *Extent <= 0 || !Tile || Tile->getTemplateArgs().size() != 2)
    return true;
  const QualType Parent = Tile->getTemplateArgs()[1].getAsType();
  if (!Parent->isVoidType() && extentOfType(Parent) != WholeBlock)
    return true;
  // A tile whose type has dropped its parent nearly always came from the block,
  // but one from another tile would be misjudged, so it must be alone in that.
  if (Parent->isVoidType() && E.hasNestedTiles())
    return true;
  C.Result = nameOf(C) == "meta_group_rank"
                 ? E.threadRank() / *Extent
                 : (E.threadsPerBlock() + (*Extent - 1)) / *Extent;
  return true;
}

bool partition(Evaluator &E, Call &C) {
  if (extentOf(E, C) != WholeBlock)
    E.noteNestedTiles();
  return make(E, C);
}

/// Some names mean one thing for a block and another for the grid.
template <Builtin OfBlock, Builtin OfGrid = OfBlock>
bool coordinates(Evaluator &E, Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  const Builtin Which = Extent == WholeGrid ? OfGrid : OfBlock;
  Primitives Cluster(E, C.Site);
  const bool OfBlocks = Which == Builtin::BlockIdx || Which == Builtin::GridDim;
  const bool Spans = Extent == WholeGrid || Extent == WholeCluster;
  if ((Extent != WholeBlock && !(Spans && OfBlocks)) || !C.Destination)
    return false;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Term Value = E.builtin(Which, Axis);
    if (Extent == WholeCluster)
      Value = Which == Builtin::BlockIdx ? Cluster.indexInCluster(Axis)
                                         : Cluster.clusterDim(Axis);
    E.poke({C.Destination + (int64_t{Axis} * 4)}, Value, {Scalar::Unsigned, 4});
  }
  return true;
}

bool exchange(Evaluator &E, Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  if (!E.onDevice())
    return false;
  const StringRef Name = nameOf(C);
  if (Extent > 0 && Extent <= WarpSize && Name.starts_with("shfl")) {
    shuffle(E, C, 0, E.pool().constant(*Extent));
    return true;
  }
  E.emit<WarpOperation>(C.Site);
  if (Extent > WarpSize)
    synchronise(E, C);
  if (Extent > 0 && (Name == "reduce" || Name == "any" || Name == "all" ||
                     Name == "ballot")) {
    agree(E, C, E.valueOf(C, C.This ? 0 : 1), E.pool().constant(*Extent));
  } else if (C.Destination) {
    E.invalidate(C.Destination, C.Site);
  }
  return true;
}

/// The first thread stands for whichever is chosen.
bool invokeOne(Evaluator &E, Call &C) {
  const Term Rank = rankInGroup(E, C);
  if (!Rank)
    return false;
  bool Known = true;
  E.branch(equal(Rank, 0), [&] { Known = invokeArgument(E, C, 1); }, [] {});
  return Known;
}

/// With one size it is in bytes. With two they count elements, and the lesser
/// holds.
bool copyTogether(Evaluator &E, Call &C) {
  const Term Rank = rankInGroup(E, C);
  if (!Rank)
    return false;
  const bool CountsElements = C.Values.size() == 5;
  auto SizeAt = [&](size_t Index) { return sizeAt(E, C, Index); };
  const Term Bytes = CountsElements ? minimum(SizeAt(2), SizeAt(4)) *
                                          E.typeRef(pointeeOf(C, 1)).bytes()
                                    : SizeAt(3);
  Primitives Emit(E, C.Site);
  E.branch(
      equal(Rank, 0),
      [&] {
        Emit.copyRange(C.Values[1], C.Values[CountsElements ? 3 : 2], Bytes);
      },
      [] {});
  Emit.commit(Queue::Copy);
  return true;
}

#define GROUP(NAME) "cooperative_groups::*::" #NAME " "
#define FREE(NAME) "cooperative_groups::" #NAME " "

constexpr auto Entries = std::to_array<SummaryEntry>({
    {FREE(this_thread_block) FREE(this_grid) FREE(this_cluster)
         FREE(this_thread) FREE(coalesced_threads),
     0, make},
    {FREE(tiled_partition) FREE(labeled_partition) FREE(binary_partition), 1,
     partition},
    {GROUP(new), 0, copy},
    {GROUP(convert), 0, make},
    {"cooperative_groups::thread_block::barrier_arrive", 0, noEffect},
    {"cooperative_groups::thread_block::barrier_wait", 0, synchronise},
    {GROUP(sync) FREE(sync) FREE(wait) FREE(wait_prior), 0, synchronise},
    {GROUP(thread_rank) GROUP(size) GROUP(num_threads) GROUP(block_rank)
         GROUP(num_blocks) FREE(thread_rank) FREE(group_size),
     0, measure},
    {GROUP(meta_group_rank) GROUP(meta_group_size), 0, measureParent},
    {GROUP(thread_index), 0, coordinates<Builtin::ThreadIdx>},
    {GROUP(group_index) GROUP(block_index), 0, coordinates<Builtin::BlockIdx>},
    {GROUP(group_dim), 0, coordinates<Builtin::BlockDim, Builtin::GridDim>},
    {GROUP(dim_threads), 0, coordinates<Builtin::BlockDim>},
    {GROUP(dim_blocks), 0, coordinates<Builtin::GridDim>},
    {FREE(invoke_one), 2, invokeOne},
    {GROUP(shfl) GROUP(shfl_up) GROUP(shfl_down) GROUP(shfl_xor) FREE(reduce)
         FREE(inclusive_scan) FREE(exclusive_scan),
     2, exchange},
    {GROUP(any) GROUP(all) GROUP(ballot) GROUP(match_any), 1, exchange},
    {FREE(memcpy_async), 4, copyTogether},
});

} // namespace

Term rankInGroup(Evaluator &E, const Call &C) {
  const std::optional<int64_t> Extent = extentOf(E, C);
  return Extent ? threadRankIn(E, *Extent) : Term();
}

llvm::ArrayRef<SummaryEntry> groupSummaries() { return Entries; }

} // namespace cudatidy
