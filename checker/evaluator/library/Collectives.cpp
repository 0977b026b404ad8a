// What libraries do in kernels: CUB's block and warp collectives, wmma's loads
// and stores, and cuRAND's generators.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Keeps where the temporary storage is, unless the algorithm needs none.
bool bindStorage(Evaluator &E, Call &C) {
  const bool Needed = !C.Values.empty() && C.Arguments[0] &&
                      E.typeRef(C.Arguments[0]->getType()).bytes() > 1;
  E.poke({C.This}, Needed ? C.Values[0] : E.pool().constant(0),
         Scalar::pointer());
  return true;
}

void useStorage(Evaluator &E, const Call &C, Term Storage, Access::Mode How,
                Term Thread) {
  const Term Several = less(E.pool().constant(WarpSize), E.threadsPerBlock());
  for (Access *A : accessBytes(E, C, Storage, 1, How)) {
    A->Guard =
        allOf(E.pool(), {A->Guard, Several, equal(E.threadRank(), Thread)});
    A->Summarised = true;
  }
}

void giveResults(Evaluator &E, Call &C) {
  C.This = {};
  E.handOver(C);
}

/// The numbers of threads with which the collective that \p C calls works.
Range suitableBlocks(const Call &C) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(C.Callee->getDeclContext());
  if (!Class)
    return {};
  int64_t Threads = 1;
  for (const auto [Parameter, Given] :
       llvm::zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
                 Class->getTemplateArgs().asArray()))
    if (Given.getKind() == TemplateArgument::Integral &&
        llvm::is_contained<StringRef>({"BLOCK_DIM_X", "BLOCK_DIM_Y",
                                       "BLOCK_DIM_Z", "BlockDimX", "BlockDimY",
                                       "BlockDimZ"},
                                      Parameter->getName()))
      Threads *= Given.getAsIntegral().getExtValue();
  if (Threads == 1)
    return {};
  // A scan's prefixes, and a reduction that is told how many threads have a
  // value, do not depend on the threads at the end.
  const bool NeedsAll =
      Class->getName() == "BlockRadixSort" ||
      (Class->getName() == "BlockReduce" && !argumentNamed(C, "num_valid"));
  return {NeedsAll ? Threads : 1, Threads};
}

/// A collective fills its storage, waits, and reads it, with no wait after. One
/// byte and two threads stand for that.
template <Barrier::Scope Among> bool blockCollective(Evaluator &E, Call &C) {
  if (!E.onDevice() || !C.This)
    return false;
  const Term Storage = E.peek({C.This}, Scalar::pointer());
  const bool Stored = soleObject(Storage) != nullptr;
  if (Stored) {
    useStorage(E, C, Storage, Access::Mode::Write, E.threadsPerBlock() - 1);
    accessBytes(E, C, Storage, 1, Access::Mode::Opaque);
  }
  if (Among == Barrier::Scope::Block)
    E.emit<Barrier>(C.Site).Suits = suitableBlocks(C);
  else if (Stored)
    E.mayOrder(Gap::Kind::OpaqueCall, C.Site, nameOf(C));
  if (Stored)
    useStorage(E, C, Storage, Access::Mode::Read, E.pool().constant(0));
  giveResults(E, C);
  return true;
}

bool warpCollective(Evaluator &E, Call &C) {
  if (!E.onDevice())
    return false;
  E.emit<WarpOperation>(C.Site);
  giveResults(E, C);
  return true;
}

/// How a fragment's matrix lies in memory.
struct Tile {
  int64_t Lines, Length;
};

std::optional<Tile> tileOf(const Call &C, QualType Fragment) {
  const auto *Class = instanceOf(Fragment);
  if (!Class || Class->getTemplateArgs().size() != 6)
    return std::nullopt;
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  auto NameAt = [&](unsigned I) {
    const CXXRecordDecl *Tag = Arguments[I].getAsType()->getAsCXXRecordDecl();
    return Tag ? Tag->getName() : StringRef();
  };
  auto Extent = [&](unsigned I) {
    return Arguments[I].getAsIntegral().getExtValue();
  };
  if (C.Values.size() > 3 && !C.Values[3].constant())
    return std::nullopt;
  const int64_t Rows = Extent(NameAt(0) == "matrix_b" ? 3 : 1);
  const int64_t Columns = Extent(NameAt(0) == "matrix_a" ? 3 : 2);
  const bool ByColumn =
      C.Values.size() > 3 ? C.Values[3].isTrue() : NameAt(5) == "col_major";
  return ByColumn ? Tile{Columns, Rows} : Tile{Rows, Columns};
}

/// Each lane stands for one line of the matrix, between two waits of the warp.
template <Access::Mode How> bool moveMatrix(Evaluator &E, Call &C) {
  constexpr size_t Pointer = How == Access::Mode::Read ? 1 : 0;
  const auto Parameters = C.Callee->parameters();
  const std::optional<Tile> Shape =
      tileOf(C, Parameters[1 - Pointer]->getType());
  const int64_t Element =
      E.typeRef(Parameters[Pointer]->getType()->getPointeeType()).bytes();
  if (!E.onDevice() || !Shape || Element == 0)
    return false;
  // Rows are moved 16 bytes at a time.
  constexpr int64_t RowAlignment = 16;
  Primitives Emit(E, C.Site);
  const Term Lane = E.threadRank() % WarpSize;
  Emit.meet(WarpSize);
  for (Access *A :
       accessBytes(E, C, C.Values[Pointer] + Lane * C.Values[2] * Element,
                   Shape->Length * Element, How)) {
    A->Guard = both(A->Guard, less(Lane, E.pool().constant(Shape->Lines)));
    A->Alignment = RowAlignment;
    A->Value = How == Access::Mode::Write
                   ? applied("line", {E.threadRank(), E.kernel().BlockIdx[0],
                                      E.kernel().BlockIdx[1]})
                   : Term();
  }
  Emit.meet(WarpSize);
  E.forget(C.Values[0]);
  return true;
}

/// cuRAND advances the generator's state at argument 0, or sets up that at the
/// last argument.
template <bool Seeds> bool useGenerator(Evaluator &E, Call &C) {
  const size_t Index = Seeds ? C.Values.size() - 1 : 0;
  const QualType State =
      C.Callee->getParamDecl(Index)->getType()->getPointeeType();
  const RecordDecl *Class = State.isNull() ? nullptr : State->getAsRecordDecl();
  // The threads of a block share a Mersenne twister, and wait for each other.
  if (!Class || Class->getName() == "curandStateMtgp32")
    return false;
  const Term Next = E.memory().untracked(
      {E.memory().unknown(Scalar::integer()), E.threadRank()},
      Scalar::integer());
  if (!Seeds)
    E.access({C.Values[Index]}, Access::Mode::Read, State, C.Site);
  for (Access *A :
       E.access({C.Values[Index]}, Access::Mode::Write, State, C.Site))
    A->Value = applied("state", {Next, E.threadRank(), E.kernel().BlockIdx[0]});
  E.forget(C.Values[Index], E.pool().constant(E.typeRef(State).bytes()));
  if (const std::optional<Scalar> Plain = E.scalarOf(C.ResultType))
    C.Result = E.memory().untracked(Next, *Plain);
  else if (C.Destination)
    E.forget(C.Destination);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"cub::BlockReduce::new cub::BlockScan::new cub::BlockRadixSort::new "
     "cub::BlockLoad::new cub::BlockStore::new cub::BlockExchange::new "
     "cub::BlockDiscontinuity::new cub::BlockAdjacentDifference::new "
     "cub::WarpReduce::new cub::WarpScan::new",
     0, bindStorage},
    {"cub::BlockReduce::* cub::BlockScan::* cub::BlockRadixSort::* "
     "cub::BlockDiscontinuity::* cub::BlockAdjacentDifference::*",
     0, blockCollective<Barrier::Scope::Block>},
    // Whether these wait for the block or for a warp depends on the algorithm.
    {"cub::BlockLoad::* cub::BlockStore::* cub::BlockExchange::*", 0,
     blockCollective<Barrier::Scope::Unknown>},
    {"cub::WarpReduce::* cub::WarpScan::*", 0, warpCollective},
    {"curand_init", 3, inKernel<useGenerator</*Seeds=*/true>>},
    {"curand curand4 curand_uniform curand_uniform4 curand_uniform_double "
     "curand_uniform2_double curand_normal curand_normal2 curand_normal4 "
     "curand_normal_double curand_normal2_double curand_log_normal "
     "curand_log_normal2 curand_log_normal4 curand_log_normal_double "
     "curand_log_normal2_double curand_poisson curand_poisson4 "
     "curand_discrete curand_discrete4",
     1, inKernel<useGenerator</*Seeds=*/false>>},
    {"nvcuda::load_matrix_sync", 3, moveMatrix<Access::Mode::Read>},
    {"nvcuda::store_matrix_sync", 3, moveMatrix<Access::Mode::Write>},
});

} // namespace

llvm::ArrayRef<SummaryEntry> collectiveSummaries() { return Entries; }

} // namespace cudatidy
