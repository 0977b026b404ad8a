// Loads, stores, atomics and asynchronous copies.
#include "evaluator/ptx/Interpreter.h"
#include "evaluator/ptx/Opcodes.h"
#include "trace/Opaque.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

using Mode = Access::Mode;
using Operation = Mbarrier::Operation;

AtomicTraits traitsOf(const PtxInstruction &I) {
  return {.Scope = reachOf(I),
          .SystemScoped = I.has("sys"),
          .Releases = I.has("release") || I.has("acq_rel"),
          .Acquires = I.has("acquire") || I.has("acq_rel")};
}

bool isStrong(const PtxInstruction &I) {
  return I.has("relaxed") || I.has("acquire") || I.has("release");
}

Term atomicOf(PtxInterpreter &P, Term Pointer, unsigned Bits,
              llvm::ArrayRef<Term> Operands, AtomicTraits Is) {
  const clang::ASTContext &Context = P.evaluator().context();
  return P.emit().atomic(
      Pointer,
      Context.getIntTypeForBitwidth(std::min(Bits, 128U), /*Signed=*/0),
      Operands, Is, Range::ofBits(Bits, /*Signed=*/false));
}

/// Gives \p Registers what is at \p Pointer, one element after the other.
Term fill(PtxInterpreter &P, llvm::ArrayRef<StringRef> Registers, Term Pointer,
          PtxType Type) {
  const Scalar::Class Kind = Type.Floating ? Scalar::Float
                             : Type.Signed ? Scalar::Signed
                                           : Scalar::Unsigned;
  const Scalar Element = {Kind, Type.Bits / CHAR_BIT};
  llvm::SmallVector<Term, 4> Values;
  for (const StringRef Register : Registers) {
    Values.push_back(P.evaluator().peek(
        {Pointer + std::ssize(Values) * Element.Bytes}, Element));
    P.write(Register, Values.back());
  }
  return Values.size() == 1 ? Values.front() : applied("aggregate", Values);
}

bool load(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Pointer = P.pointer(I.operand(1));
  const PtxType Type = PtxType::lastOf(I);
  const auto Registers = elementsOf(I.operand(0));
  if (!Pointer || Type.Bits < CHAR_BIT || Registers.empty())
    return false;
  const unsigned Bits = Type.Bits * Registers.size();
  if (isStrong(I) && Registers.size() == 1) {
    P.write(Registers[0], atomicOf(P, Pointer, Bits, {}, traitsOf(I)));
    return true;
  }
  for (Access *A : P.emit().touch(Pointer, Mode::Read, Bits / CHAR_BIT,
                                  fill(P, Registers, Pointer, Type)))
    // A load that goes past the L1 cache serves to poll, as a volatile one
    // does.
    A->Volatile =
        I.has("volatile") || isStrong(I) || I.has("cg") || I.has("cv");
  if (I.has("acquire"))
    P.emit().fence(reachOf(I), /*Releases=*/false, /*Acquires=*/true);
  return true;
}

bool store(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Pointer = P.pointer(I.operand(0));
  const auto Values = P.readAll(I.operand(1));
  const unsigned Bits = PtxType::lastOf(I).Bits * Values.size();
  if (!Pointer || Bits < CHAR_BIT)
    return false;
  const Term Value =
      Values.size() == 1 ? Values.front() : applied("aggregate", Values);
  AtomicTraits Is = traitsOf(I);
  Is.Exchanges = true;
  if (isStrong(I))
    atomicOf(P, Pointer, Bits, Value, Is);
  else
    for (Access *A :
         P.emit().touch(Pointer, Mode::Write, Bits / CHAR_BIT, Value))
      A->Volatile = I.has("volatile");
  return true;
}

/// `st.async` and `red.async`, to another block of the cluster.
bool storeRemotely(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Pointer = P.pointer(I.operand(0));
  const Term Bytes =
      P.evaluator().pool().constant(PtxType::lastOf(I).Bits / CHAR_BIT *
                                    std::ssize(elementsOf(I.operand(1))));
  if (!Pointer || I.Operands.size() != 3 || Bytes.isFalse())
    return false;
  if (P.emit().mbarrier(Operation::Complete, P.pointer(I.operand(2)), Bytes))
    P.emit().range(Pointer, I.Words[0] == "red" ? Mode::Atomic : Mode::Write,
                   Bytes, Queue::Transaction, Bytes.value());
  return true;
}

bool atomic(PtxInterpreter &P, const PtxInstruction &I) {
  const size_t Address = I.Words[0] == "red" ? 0 : 1;
  const Term Pointer = P.pointer(I.operand(Address));
  const unsigned Bits =
      PtxType::lastOf(I).Bits * elementsOf(I.operand(Address + 1)).size();
  if (!Pointer || Bits < CHAR_BIT || I.Operands.size() < Address + 2)
    return false;
  AtomicTraits Is = traitsOf(I);
  Is.Exchanges = I.has("exch");
  Is.Counts = I.has("add");
  const Term Before = atomicOf(
      P, Pointer, Bits,
      P.readAll(llvm::ArrayRef(I.Operands).drop_front(Address + 1)), Is);
  for (const StringRef Register : elementsOf(Address == 0 ? "_" : I.operand(0)))
    P.write(Register, Before);
  return true;
}

/// `ldmatrix` and `stmatrix`. Eight lanes give the rows of each matrix, and the
/// warp moves them together.
bool moveMatrices(PtxInterpreter &P, const PtxInstruction &I) {
  constexpr int64_t Rows = 8, RowBytes = 16;
  const bool Loads = I.Words[0] == "ldmatrix";
  const Term Pointer = P.pointer(I.operand(Loads ? 1 : 0));
  const StringRef Registers = I.operand(Loads ? 0 : 1);
  if (!Pointer || !I.has("m8n8"))
    return false;
  Evaluator &E = P.evaluator();
  const Term GivesRow =
      less(E.threadRank() % WarpSize,
           E.pool().constant(Rows * std::ssize(elementsOf(Registers))));
  const Term Value = Loads ? E.peek({Pointer}, {Scalar::Float, RowBytes})
                           : applied("rows", P.readAll(Registers));
  P.emit().meet(WarpSize);
  for (Access *A : P.emit().touch(Pointer, Loads ? Mode::Read : Mode::Write,
                                  RowBytes, Loads ? Term() : Value))
    A->Guard = both(A->Guard, GivesRow);
  P.emit().meet(WarpSize);
  if (Loads)
    P.writeDerived(Registers, Value, /*Floating=*/true);
  return true;
}

bool copy(PtxInterpreter &P, const PtxInstruction &I) {
  const Term To = P.pointer(I.operand(0));
  const Term Bytes = P.read(I.operand(2));
  if (!To || Bytes.constant() <= 0)
    return false;
  const bool HasSourceSize =
      I.Operands.size() > (I.has("L2::cache_hint") ? 4U : 3U);
  P.emit().copy(To, P.pointer(I.operand(1)), Bytes.value(), /*Aligned=*/true,
                !HasSourceSize || P.read(I.operand(3)) == Bytes);
  return true;
}

bool commitCopies(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().commit(I.has("bulk") ? Queue::BulkRead : Queue::Copy);
  if (I.has("bulk"))
    P.emit().commit(Queue::BulkWrite);
  return true;
}

bool waitForCopies(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Spared = I.has("wait_all") ? Term() : P.read(I.operand(0));
  P.emit().waitForGroups(I.has("bulk") ? Queue::BulkRead : Queue::Copy, Spared);
  if (I.has("bulk") && !I.has("read"))
    P.emit().waitForGroups(Queue::BulkWrite, Spared);
  return true;
}

bool trackCopies(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Barrier = P.pointer(I.operand(0));
  if (P.emit().mbarrier(Operation::TrackCopies, Barrier) && I.has("noinc"))
    P.emit().arrive(Barrier, P.evaluator().pool().constant(1));
  return true;
}

bool copyInBulk(PtxInterpreter &P, const PtxInstruction &I) {
  const bool OfTensor = I.has("tensor"), Stores = I.has("bulk_group");
  const Term To = P.pointer(I.operand(0)), From = P.pointer(I.operand(1));
  const bool Gathers = llvm::any_of(I.Words, [](StringRef Word) {
    return Word.starts_with("im2col") || Word.starts_with("tile::") ||
           Word.starts_with("cta_group");
  });
  if (Gathers || !(Stores ? From : To) || (!Stores && I.has("reduce")))
    return false;
  const Term Bytes =
      OfTensor ? P.emit().boxBytes(Stores ? To : From) : P.read(I.operand(2));
  const size_t Barrier = OfTensor ? 2 : 3;
  if (Stores)
    P.emit().bulkStore(OfTensor ? Term() : To, From, Bytes, I.has("reduce"));
  else
    P.emit().bulkLoad(
        To, OfTensor ? Term() : From, Bytes, P.pointer(I.operand(Barrier)),
        I.has("multicast::cluster") ? P.read(I.operand(Barrier + 1)) : Term());
  return true;
}

constexpr auto Table = std::to_array<Opcode>({
    {"ld ldu", load},
    {"st", store},
    {"st.async red.async", storeRemotely, Orders},
    {"atom red", atomic, Orders},
    {"ldmatrix stmatrix", moveMatrices, AcrossLanes},
    {"cp.async.ca cp.async.cg", copy},
    {"cp.async.commit_group cp.async.bulk.commit_group", commitCopies, Orders},
    {"cp.async.wait_group cp.async.wait_all cp.async.bulk.wait_group",
     waitForCopies, Orders},
    {"cp.async.mbarrier.arrive", trackCopies, Orders},
    {"cp.async.bulk cp.reduce.async.bulk", copyInBulk, Orders},
    {"prefetch prefetchu cp.async.bulk.prefetch applypriority discard", ignore},
    {"st.bulk multimem tensormap tex tld4 txq suld sust sured suq wmma "
     "tcgen05.ld tcgen05.st",
     nullptr},
});

} // namespace

llvm::ArrayRef<Opcode> memoryOpcodes() { return Table; }

} // namespace cudatidy
