// Barriers and fences.
#include "evaluator/ptx/Interpreter.h"
#include "evaluator/ptx/Opcodes.h"

namespace cudatidy {
namespace {

using Operation = Mbarrier::Operation;

bool namedBarrier(PtxInterpreter &P, const PtxInstruction &I) {
  const size_t First = I.has("red") ? 1 : 0;
  const bool HasCount = I.Operands.size() == (I.has("red") ? 4U : 2U);
  const Term Id = P.read(I.operand(First));
  // `bar` is aligned, so that all threads run the same instruction.
  const bool Aligned = I.Words[0] == "bar" || I.has("aligned");
  if (Aligned && !HasCount && Id.isFalse() && !I.has("arrive"))
    P.evaluator().emit<Barrier>(P.site());
  else
    P.emit().namedBarrier(Id, HasCount ? P.read(I.operand(First + 1)) : Term(),
                          !I.has("arrive"));
  if (I.has("red")) {
    Memory &Heap = P.evaluator().memory();
    P.write(
        I.operand(0),
        Heap.read(Heap.lasting(Space::Shared), P.evaluator().pool().constant(0),
                  I.has("popc") ? Scalar::integer() : Scalar::boolean(), {}));
  }
  return true;
}

bool warpBarrier(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().syncWarp(P.read(I.operand(0), {.Bits = WarpSize}), "bar.warp.sync");
  return true;
}

bool clusterBarrier(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().clusterBarrier(I.has("arrive"), I.has("wait"), I.has("relaxed"));
  return true;
}

template <Operation Does>
bool change(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().mbarrier(Does, P.pointer(I.operand(0)), P.read(I.operand(1)));
  return true;
}

bool arrive(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Barrier = P.pointer(I.operand(1));
  Term Count = P.evaluator().pool().constant(1);
  if (I.has("expect_tx"))
    P.emit().mbarrier(Operation::Expect, Barrier, P.read(I.operand(2)));
  else if (I.Operands.size() > 2)
    Count = P.read(I.operand(2));
  P.write(I.operand(0),
          P.emit().arrive(Barrier, Count, I.has("arrive_drop"),
                          I.has("relaxed"), reachOf(I, Reach::Block)));
  return true;
}

bool test(PtxInterpreter &P, const PtxInstruction &I) {
  P.write(I.operand(0),
          P.emit().test(I.has("parity") ? Operation::WaitParity
                                        : Operation::WaitPhase,
                        P.pointer(I.operand(1)), P.read(I.operand(2)),
                        P.loops(), I.has("relaxed")));
  return true;
}

bool fence(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.has("proxy") && (I.has("async") || I.has("async::generic")))
    P.evaluator().emit<ProxyFence>(P.site());
  else if (!I.has("proxy") && !I.has("mbarrier_init"))
    P.emit().fence(reachOf(I), !I.has("acquire"), !I.has("release"));
  return true;
}

bool waitForDependency(PtxInterpreter &P, const PtxInstruction & /*I*/) {
  P.evaluator().emit<DependencyWait>(P.site());
  return true;
}

bool invalidate(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().mbarrier(Operation::Invalidate, P.pointer(I.operand(0)));
  return true;
}

bool limitRegisters(PtxInterpreter &P, const PtxInstruction &I) {
  if (const std::optional<int64_t> Count = P.read(I.operand(0)).constant())
    P.evaluator().emit<RegisterLimit>(P.site()).Count = *Count;
  return true;
}

constexpr auto Rows = std::to_array<Opcode>({
    {"bar barrier", namedBarrier, Orders},
    {"bar.warp", warpBarrier, Orders},
    {"barrier.cluster", clusterBarrier, Orders},
    {"mbarrier.init", change<Operation::Init>, Orders},
    {"mbarrier.expect_tx", change<Operation::Expect>, Orders},
    {"mbarrier.complete_tx", change<Operation::Complete>, Orders},
    {"mbarrier.arrive mbarrier.arrive_drop", arrive, Orders},
    {"mbarrier.test_wait mbarrier.try_wait", test, Orders},
    {"fence membar", fence, Orders},
    {"griddepcontrol.wait", waitForDependency, Orders},
    {"mbarrier.inval", invalidate, Orders},
    {"setmaxnreg", limitRegisters},
    {"griddepcontrol.launch_dependents", ignore},
});

} // namespace

llvm::ArrayRef<Opcode> barrierOpcodes() { return Rows; }

} // namespace cudatidy
