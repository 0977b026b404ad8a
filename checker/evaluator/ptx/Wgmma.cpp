// Warpgroup matrix multiplication. The first thread of a warpgroup stands for
// it.
#include "evaluator/ptx/Interpreter.h"
#include "evaluator/ptx/Opcodes.h"
#include "logic/Assignment.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

constexpr int64_t WarpgroupSize = 4 * WarpSize;
/// A descriptor counts bytes in this unit, in fields of `FieldMask`.
constexpr int64_t Unit = 16, FieldMask = 0x3fff;
constexpr int64_t CoreRows = 8;
/// Each instruction takes so many bytes of a row.
constexpr int64_t SliceBytes = 32;

/// How many bytes from its start an operand surely covers. Where its layout may
/// have holes, that is only its first core matrix.
int64_t spanOf(Term Descriptor, int64_t Rows, bool Transposed) {
  constexpr std::array<int64_t, 4> RowBytesBySwizzle = {Unit, 128, 64, 32};
  constexpr int64_t CoreBytes = CoreRows * Unit;
  // Only the address differs between threads.
  const int64_t Bits = Assignment().valueOf(atStart(rewrite(
      Descriptor, [](Term T) { return T.is(Op::Shuffle) ? T[0] : Term(); })));
  if (Bits == NoValue || Transposed)
    return CoreBytes;
  const int64_t Leading = ((Bits >> 16) & FieldMask) * Unit;
  const int64_t Stride = ((Bits >> 32) & FieldMask) * Unit;
  const int64_t RowBytes = RowBytesBySwizzle[(Bits >> 62) & 3];
  if (RowBytes != Unit)
    return ((Stride == CoreRows * RowBytes ? Rows : CoreRows) - 1) * RowBytes +
           SliceBytes;
  const bool Dense = (Leading == CoreBytes && Stride == 2 * CoreBytes) ||
                     (Stride == CoreBytes && Leading == Rows * Unit);
  return Dense ? Rows * SliceBytes : CoreBytes;
}

void readOperand(PtxInterpreter &P, StringRef Operand, int64_t Rows,
                 bool Transposed) {
  Evaluator &E = P.evaluator();
  const Term Descriptor = P.read(Operand);
  if (const Term Start =
          asPointer(bitAnd(Descriptor, E.pool().constant(FieldMask)) * Unit))
    P.emit().range(Start, Access::Mode::Read,
                   E.pool().constant(spanOf(Descriptor, Rows, Transposed)),
                   Queue::Mma);
  else
    E.gap(Gap::Kind::Assembly, P.site(), "wgmma.mma_async");
}

/// The stretches of memory that \p Registers are, as starts and lengths.
llvm::SmallVector<std::pair<Term, int64_t>, 2> homesOf(PtxInterpreter &P,
                                                       StringRef Registers) {
  llvm::SmallVector<std::pair<Term, int64_t>, 2> Homes;
  for (const StringRef Register : elementsOf(Registers)) {
    const PtxOperand *Given = P.operandNamed(Register);
    const Term Home = !Given        ? Term()
                      : Given->Home ? Given->Home
                                    : Given->Source;
    if (!Home)
      continue;
    if (Homes.empty() || Homes.back().first + Homes.back().second != Home)
      Homes.emplace_back(Home, 0);
    Homes.back().second += Given->Bytes;
  }
  return Homes;
}

void readRegisters(PtxInterpreter &P, StringRef Registers) {
  for (const auto &[Home, Bytes] : homesOf(P, Registers))
    if (Object *Holder = soleObject(Home);
        Holder && Holder->Where == Space::Local) {
      Holder->Accumulates = true;
      P.emit().range(Home, Access::Mode::Read,
                     P.evaluator().pool().constant(Bytes), Queue::Mma);
    }
}

bool multiply(PtxInterpreter &P, const PtxInstruction &I) {
  const auto *Shape = llvm::find_if(
      I.Words, [](StringRef Word) { return Word.starts_with("m64n"); });
  int64_t Columns = 0;
  if (Shape == I.Words.end() || I.has("sp") || I.Operands.size() < 4 ||
      !llvm::to_integer(Shape->drop_front(4).split('k').first, Columns))
    return false;
  Evaluator &E = P.evaluator();
  const bool InRegisters = I.Operands[1].starts_with("{");
  // Only 16-bit operands can be transposed, which the last immediates say.
  const bool MayTranspose = Shape->ends_with("k16");
  auto IsSet = [&](size_t FromEnd) {
    return MayTranspose && !P.read(I.Operands.rbegin()[FromEnd]).isFalse();
  };
  const auto Homes = homesOf(P, I.Operands[0]);
  for (const Term Home : llvm::make_first_range(Homes)) {
    if (Object *Holder = soleObject(Home);
        Holder && Holder->Where == Space::Local)
      Holder->Accumulates = true;
    E.invalidate(Home, P.site());
  }
  E.branch(
      equal(E.threadRank() % WarpgroupSize, 0),
      [&] {
        if (InRegisters)
          readRegisters(P, I.Operands[1]);
        else
          readOperand(P, I.Operands[1], 64, IsSet(1));
        readOperand(P, I.Operands[2], Columns, IsSet(0));
        for (const auto &[Home, Bytes] : Homes)
          P.emit().range(Home, Access::Mode::Write, E.pool().constant(Bytes),
                         Queue::Mma);
      },
      [] {});
  return true;
}

bool commit(PtxInterpreter &P, const PtxInstruction & /*I*/) {
  P.emit().commit(Queue::Mma);
  return true;
}

/// A group cannot end before every warp has started its part.
bool wait(PtxInterpreter &P, const PtxInstruction &I) {
  P.emit().waitForGroups(Queue::Mma, P.read(I.operand(0)));
  P.emit().meet(WarpgroupSize);
  return true;
}

bool fence(PtxInterpreter &P, const PtxInstruction & /*I*/) {
  P.evaluator().emit<ProxyFence>(P.site()).OfRegisters = true;
  return true;
}

constexpr auto Table = std::to_array<Opcode>({
    {"wgmma.mma_async", multiply, AcrossLanes},
    {"wgmma.commit_group", commit, Orders},
    {"wgmma.wait_group", wait, Orders},
    {"wgmma.fence", fence},
});

} // namespace

llvm::ArrayRef<Opcode> wgmmaOpcodes() { return Table; }

} // namespace cudatidy
