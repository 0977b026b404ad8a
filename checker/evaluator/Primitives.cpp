#include "evaluator/Primitives.h"

#include "logic/Rewrite.h"
#include "trace/Opaque.h"

namespace cudatidy {
namespace {

using Mode = Access::Mode;
using Operation = Mbarrier::Operation;

constexpr llvm::StringLiteral TensorBox = "tensor box";
constexpr int64_t BulkAlignment = 16, TensorAlignment = 128, BarrierBytes = 8;

} // namespace

Term encodedTensorMap(Term BoxBytes) { return applied(TensorBox, BoxBytes); }

llvm::SmallVector<Access *, 2> Primitives::touch(Term Pointer, Mode How,
                                                 int64_t Bytes, Term Value) {
  llvm::SmallVector<Access *, 2> Added =
      E.access({Pointer}, How, E.context().CharTy, At);
  for (Access *A : Added) {
    A->Width = A->Alignment = Bytes;
    A->Value = Value;
  }
  if (How != Mode::Read)
    E.forget(Pointer, Pool.constant(Bytes));
  return Added;
}

Term Primitives::atomic(Term Pointer, clang::QualType Type,
                        llvm::ArrayRef<Term> Operands, AtomicTraits Is,
                        Range Result) {
  llvm::SmallVector<Term, 8> Key = {Pointer};
  llvm::append_range(Key, Operands);
  if (Is.Releases)
    fence(Is.Scope, /*Releases=*/true, /*Acquires=*/false);
  for (Access *A : E.access({Pointer}, Mode::Atomic, Type, At)) {
    // One for the whole system is there to be shared with a running host.
    A->Volatile |= Is.SystemScoped;
    A->Scope = Is.Scope;
    A->Exchanges = Is.Exchanges;
    A->Counts = Is.Counts;
    A->Awaits = Is.Awaits;
    A->ReadOnly = Operands.empty();
    A->Value = Is.Exchanges ? Operands.front() : applied("atomic", Key);
  }
  E.forget(Pointer, Pool.constant(E.typeRef(Type).bytes()));
  llvm::append_range(Key, E.memory().DeviceLoops);
  // Adding 0 is a way to load, and gives no thread a value of its own.
  const bool AddsNothing = Is.Counts && Operands.front().isFalse();
  Key.push_back(AddsNothing ? Pool.constant(0) : E.threadRank());
  const Term Before =
      Pool.make(Op::AtomicResult, Key, E.kernel().Events.size(), Result);
  if (Is.Acquires)
    fence(Is.Scope, /*Releases=*/false, /*Acquires=*/true);
  return Before;
}

void Primitives::fence(Reach Scope, bool Releases, bool Acquires) {
  auto &Event = E.emit<Fence>(At);
  std::tie(Event.Scope, Event.Releases, Event.Acquires) =
      std::tie(Scope, Releases, Acquires);
}

void Primitives::meet(int64_t Size) {
  auto &Event = E.emit<Barrier>(At);
  Event.Among = Barrier::Scope::Group;
  Event.GroupSize = Size;
}

void Primitives::syncWarp(Term Mask, llvm::StringRef Spelling) {
  auto &Lanes = E.emit<WarpOperation>(At);
  Lanes.Name = Spelling;
  Lanes.Mask = Mask;
  auto &Event = E.emit<Barrier>(At);
  Event.Among = Barrier::Scope::Group;
  Event.GroupSize = WarpSize;
  Event.Mask =
      wrap(Mask, WarpSize, /*Signed=*/true).constant() == -1 ? Term() : Mask;
}

void Primitives::namedBarrier(Term Id, Term Count, bool Waits) {
  auto &Event = E.emit<Rendezvous>(At);
  std::tie(Event.Id, Event.Count, Event.Waits) = std::tie(Id, Count, Waits);
}

void Primitives::clusterBarrier(bool Arrives, bool Waits, bool Relaxed) {
  auto &Event = E.emit<Rendezvous>(At);
  std::tie(Event.Arrives, Event.Waits, Event.Relaxed) =
      std::tie(Arrives, Waits, Relaxed);
}

Mbarrier *Primitives::mbarrier(Operation Does, Term Pointer, Term Value) {
  const llvm::SmallVector<Target, 2> Targets =
      targetsOf(Pointer ? Pointer : Pool.constant(0));
  Object *Holder = Pointer ? soleObject(Pointer) : nullptr;
  if (!Holder || Holder->Where != Space::Shared) {
    E.mayOrder(Gap::Kind::Synchronisation, At, {});
    return nullptr;
  }
  // The barrier takes up memory like anything else.
  if (Does == Operation::Init && Value)
    touch(Pointer, Mode::Write, BarrierBytes, Value);
  auto &Event = E.emit<Mbarrier>(At);
  Event.Does = Does;
  Event.Target = Holder;
  for (const Target &T : Targets)
    Event.Offset =
        Event.Offset ? select(T.Condition, T.Offset, Event.Offset) : T.Offset;
  Event.Peer = E.peers().takeRank(Event.Offset);
  Event.Value = Value;
  return &Event;
}

Term Primitives::arrive(Term Pointer, Term Count, bool Drops, bool Relaxed,
                        Reach Scope) {
  Mbarrier *Event =
      mbarrier(Drops ? Operation::Drop : Operation::Arrive, Pointer, Count);
  if (!Event)
    return E.memory().unknown(Scalar::size());
  std::tie(Event->Relaxed, Event->Scope) = std::tie(Relaxed, Scope);
  return Event->Result = E.outcome(Range::ofBits(31, /*Signed=*/false));
}

Term Primitives::test(Operation Does, Term Pointer, Term Value, bool Blocks,
                      bool Relaxed) {
  Mbarrier *Event = mbarrier(Does, Pointer, Value);
  if (Event)
    Event->Relaxed = Relaxed;
  if (!Event || Blocks || E.isSpinning())
    return Pool.truth(true);
  return Event->Result = E.outcome(Range::boolean());
}

void Primitives::copy(Term To, Term From, int64_t Bytes, bool Aligned,
                      bool ReadsAll) {
  if (From && ReadsAll)
    for (Access *A : touch(From, Mode::Read, Bytes))
      A->Alignment = Aligned ? Bytes : 1;
  for (Access *A : touch(To, Mode::Write, Bytes)) {
    A->Alignment = Aligned ? Bytes : 1;
    A->Async = Queue::Copy;
  }
}

void Primitives::range(Term Pointer, Mode How, Term Bytes, Queue Async,
                       int64_t Alignment) {
  for (Access *A : E.access({Pointer}, How, E.context().CharTy, At)) {
    // A box that is not known has at least its first row.
    A->Length = Bytes ? Bytes : Pool.constant(BulkAlignment);
    A->Summarised = !Bytes;
    A->Alignment = Alignment;
    A->Async = Async;
  }
  if (How != Mode::Read)
    E.forget(Pointer, Bytes);
}

void Primitives::copyRange(Term To, Term From, Term Bytes) {
  range(From, Mode::Read, Bytes, Queue::Copy);
  range(To, Mode::Write, Bytes, Queue::Copy);
}

void Primitives::bulkLoad(Term To, Term From, Term Bytes, Term Barrier,
                          Term Mask) {
  auto Deliver = [&](Term Destination, Term Signal) {
    if (mbarrier(Operation::Complete, Signal, Bytes))
      range(Destination, Mode::Write, Bytes, Queue::Transaction,
            From ? BulkAlignment : TensorAlignment);
    else
      E.invalidate(Destination, At);
  };
  const std::optional<int64_t> Blocks = clusterSize().constant();
  if (Mask && (!Blocks || !Barrier))
    Deliver(To, {});
  else if (!Mask)
    Deliver(To, Barrier);
  // A mask that is known may name a block that the cluster lacks.
  const int64_t Named =
      Mask ? std::bit_width(static_cast<uint16_t>(Mask.constant().value_or(0)))
           : 0;
  for (int64_t Rank = 0;
       Mask && Barrier && Blocks && Rank < std::max(*Blocks, Named); ++Rank)
    E.branch(
        nonZero(bitAnd(Mask, Pool.constant(int64_t{1} << Rank))),
        [&] {
          Deliver(E.peers().inBlock(To, Pool.constant(Rank)),
                  E.peers().inBlock(Barrier, Pool.constant(Rank)));
        },
        [] {});
  if (From)
    range(From, Mode::Read, Bytes, Queue::Transaction, BulkAlignment);
}

void Primitives::bulkStore(Term To, Term From, Term Bytes, bool Reduces) {
  range(From, Mode::Read, Bytes, Queue::BulkRead,
        To ? BulkAlignment : TensorAlignment);
  if (To)
    range(To, Reduces ? Mode::Atomic : Mode::Write, Bytes, Queue::BulkWrite,
          BulkAlignment);
}

Term Primitives::boxBytes(Term Pointer) {
  // A map is encoded before it is used, on whichever path that happens.
  llvm::SmallVector<Term, 2> Boxes;
  walk(Pointer ? E.peek({Pointer}, Scalar::size()) : Term(), [&](Term T) {
    if (isApplied(TensorBox, T))
      Boxes.push_back(T[0]);
    return T.is(Op::Select);
  });
  if (Boxes.size() == 1)
    return Boxes.front();
  E.gap(Gap::Kind::TensorMap, At);
  return {};
}

void Primitives::waitForGroups(Queue Of, Term Spared) {
  auto &Event = E.emit<GroupWait>(At);
  std::tie(Event.Of, Event.Spared) = std::tie(Of, Spared);
}

Term Primitives::clusterDim(unsigned Axis) {
  const Term Known = E.kernel().ClusterDim[Axis];
  return Known ? Known : E.memory().unknown({Scalar::Unsigned, 4});
}

Term Primitives::indexInCluster(unsigned Axis) {
  return E.kernel().BlockIdx[Axis] % clusterDim(Axis);
}

Term Primitives::rankInCluster() {
  return indexInCluster(0) +
         clusterDim(0) *
             (indexInCluster(1) + clusterDim(1) * indexInCluster(2));
}

} // namespace cudatidy
