// The operations of modern kernels as events, however they are spelt: as PTX,
// or through libcu++ and cooperative groups.
#pragma once

#include "evaluator/Evaluator.h"

namespace cudatidy {

struct AtomicTraits {
  bool Exchanges = false; ///< It stores its operand whatever was there.
  bool Counts = false;    ///< It adds or subtracts.
  Reach Scope = Reach::Device;
  bool SystemScoped = false;
  bool Releases = false, Acquires = false;
  bool Awaits = false;
};

/// Adds events for one statement of a kernel.
class Primitives {
public:
  Primitives(Evaluator &E, const clang::Stmt *At)
      : E(E), Pool(E.pool()), At(At) {}

  /// An ordinary access of \p Bytes bytes, aligned to its size.
  llvm::SmallVector<Access *, 2> touch(Term Pointer, Access::Mode How,
                                       int64_t Bytes, Term Value = {});
  /// Returns what was there before.
  Term atomic(Term Pointer, clang::QualType Type, llvm::ArrayRef<Term> Operands,
              AtomicTraits Is, Range Result);

  void fence(Reach Scope, bool Releases, bool Acquires);

  /// Consecutive threads, \p Size of them, wait for each other.
  void meet(int64_t Size);
  /// `__syncwarp`, under the name \p Spelling.
  void syncWarp(Term Mask, llvm::StringRef Spelling);
  /// \p Count is null for all threads.
  void namedBarrier(Term Id, Term Count, bool Waits);
  void clusterBarrier(bool Arrives, bool Waits, bool Relaxed = false);

  /// Null if the pointer leads nowhere that is known, which is a gap.
  Mbarrier *mbarrier(Mbarrier::Operation Does, Term Pointer, Term Value = {});
  /// Returns the phase that it arrives in.
  Term arrive(Term Pointer, Term Count, bool Drops = false,
              bool Relaxed = false, Reach Scope = Reach::Block);
  /// Returns whether the phase is over. Unless it \p Blocks, it need not be.
  Term test(Mbarrier::Operation Does, Term Pointer, Term Value, bool Blocks,
            bool Relaxed = false);

  /// `cp.async` of a few bytes. It may read fewer, and fill up with zeros.
  void copy(Term To, Term From, int64_t Bytes, bool Aligned, bool ReadsAll);
  /// A copy that many threads make together, which this one stands for.
  void copyRange(Term To, Term From, Term Bytes);
  /// \p From is null for a tensor. \p Mask names the blocks of a multicast.
  void bulkLoad(Term To, Term From, Term Bytes, Term Barrier, Term Mask = {});
  /// \p To is null for a tensor.
  void bulkStore(Term To, Term From, Term Bytes, bool Reduces);
  /// The bytes of the box of the map at \p Pointer; null, and a gap, if not
  /// known.
  Term boxBytes(Term Pointer);
  /// \p Bytes is null for a box that is not known.
  void range(Term Pointer, Access::Mode How, Term Bytes, Queue Async,
             int64_t Alignment = 1);
  void commit(Queue Of) { E.emit<Commit>(At).Of = Of; }
  void waitForGroups(Queue Of, Term Spared);

  /// An extent of the cluster, in blocks.
  Term clusterDim(unsigned Axis);
  Term indexInCluster(unsigned Axis);
  Term clusterSize() { return clusterDim(0) * clusterDim(1) * clusterDim(2); }
  Term rankInCluster();

private:
  Evaluator &E;
  TermPool &Pool;
  const clang::Stmt *At;
};

/// What a tensor map holds in the model: the bytes of its box.
Term encodedTensorMap(Term BoxBytes);

} // namespace cudatidy
