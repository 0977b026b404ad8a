// CUB's block and warp collectives, and wmma's loads and stores.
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
    E.emit<Barrier>(C.Site);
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
    {"nvcuda::load_matrix_sync", 3, moveMatrix<Access::Mode::Read>},
    {"nvcuda::store_matrix_sync", 3, moveMatrix<Access::Mode::Write>},
});

} // namespace

llvm::ArrayRef<SummaryEntry> collectiveSummaries() { return Entries; }

} // namespace cudatidy
