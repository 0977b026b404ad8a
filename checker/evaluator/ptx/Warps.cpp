// Instructions that the lanes of a warp run together.
#include "evaluator/ptx/Interpreter.h"
#include "evaluator/ptx/Opcodes.h"
#include "trace/Opaque.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

WarpOperation &together(PtxInterpreter &P, const PtxInstruction &I) {
  auto &Event = P.evaluator().emit<WarpOperation>(P.site());
  Event.Name = I.Words[0];
  if (I.has("sync") && !I.has("aligned"))
    Event.Mask = P.read(I.Operands.back(), {.Bits = WarpSize});
  return Event;
}

bool shuffle(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.Operands.size() < 4)
    return false;
  Evaluator &E = P.evaluator();
  const Term LaneBits = E.pool().constant(WarpSize - 1);
  const Term Lane = E.threadRank() % WarpSize;
  const Term Selector = bitAnd(P.read(I.Operands[2]), LaneBits);
  // The third operand holds a bound, and the bits that number a part of the
  // warp.
  const Term Control = P.read(I.Operands[3]);
  const Term Part =
      bitAnd(shiftRight(Control, E.pool().constant(CHAR_BIT)), LaneBits);
  const Term First = bitAnd(Lane, Part);
  const Term Bound = First + bitAnd(Control, LaneBits - Part);
  const Term Wanted = I.has("up")     ? Lane - Selector
                      : I.has("down") ? Lane + Selector
                      : I.has("bfly")
                          ? bitXor(Lane, Selector)
                          : First + bitAnd(Selector, LaneBits - Part);
  const Term Valid =
      I.has("up") ? lessOrEqual(Bound, Wanted) : lessOrEqual(Wanted, Bound);
  const Term Value = P.read(I.Operands[1]);
  WarpOperation &Event = together(P, I);
  Event.Source = E.threadRank() - Lane + select(Valid, Wanted, Lane);
  Event.Result = E.pool().make(Op::Shuffle, {Value, Event.Source});
  const auto [Result, InRange] = I.Operands[0].split('|');
  P.write(Result.trim(), Event.Result);
  P.write(InRange.trim(), Valid);
  return true;
}

Term ballotOf(Evaluator &E, Term Predicate) {
  return E.pool().make(Op::Ballot,
                       {both(E.guard(), Predicate), E.threadRank()});
}

bool vote(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.has("uni") || I.Operands.size() < 2)
    return false;
  const Term Holds = nonZero(P.read(I.Operands[1]));
  Term Lanes = ballotOf(P.evaluator(), I.has("all") ? negation(Holds) : Holds);
  if (const Term Mask = together(P, I).Mask)
    Lanes = bitAnd(Lanes, Mask);
  P.write(I.Operands[0], I.has("ballot") ? Lanes
                         : I.has("all")  ? equal(Lanes, 0)
                                         : nonZero(Lanes));
  return true;
}

bool activeMask(PtxInterpreter &P, const PtxInstruction &I) {
  P.write(I.operand(0),
          ballotOf(P.evaluator(), P.evaluator().pool().truth(true)));
  return true;
}

/// The lowest lane that runs it stands for whichever is elected.
bool elect(PtxInterpreter &P, const PtxInstruction &I) {
  Evaluator &E = P.evaluator();
  const Term Lane = E.threadRank() % WarpSize;
  const Term Mask = P.read(I.operand(1), {.Bits = WarpSize});
  const Term Leader = countBits(Op::FirstSet, Mask) - 1;
  const auto [Number, IsLeader] = I.operand(0).split('|');
  P.write(Number.trim(), Leader);
  P.write(IsLeader.trim(), equal(Lane, Leader));
  return true;
}

/// Each lane gets its own part of what all of them gave.
bool combine(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.Operands.size() < 2)
    return false;
  auto Values = P.readAll(llvm::ArrayRef(I.Operands).drop_front());
  if (!I.has("redux"))
    Values.push_back(P.evaluator().threadRank() % WarpSize);
  together(P, I);
  P.writeDerived(I.Operands[0], applied(I.Opcode, Values),
                 /*Floating=*/I.has("aligned"));
  return true;
}

constexpr auto Rows = std::to_array<Opcode>({
    {"shfl", shuffle, AcrossLanes},
    {"vote", vote, AcrossLanes},
    {"activemask", activeMask, AcrossLanes},
    {"elect", elect, AcrossLanes},
    {"mma movmatrix redux match", combine, AcrossLanes},
});

} // namespace

llvm::ArrayRef<Opcode> warpOpcodes() { return Rows; }

} // namespace cudatidy
