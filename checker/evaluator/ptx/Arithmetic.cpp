// Instructions that only compute, and those that jump.
#include "evaluator/ptx/Interpreter.h"
#include "evaluator/ptx/Opcodes.h"
#include "trace/Opaque.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

/// The result depends only on the operands, in a way that is not modelled.
bool derive(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.Operands.size() < 2)
    return false;
  const bool Compares = I.has("setp") || I.has("testp") || I.has("set");
  const Term Seed =
      applied(I.Opcode, P.readAll(llvm::ArrayRef(I.Operands).drop_front()));
  if (Compares && !I.operand(0).contains('|'))
    P.write(I.operand(0),
            P.evaluator().memory().derived(Seed, Scalar::boolean()));
  else
    P.writeDerived(I.operand(0), Seed,
                   !Compares && (PtxType::firstOf(I).Floating || I.has("mov")));
  return true;
}

bool isPlain(const PtxInstruction &I) {
  const bool Modified = I.has("sat") || I.has("cc") || I.has("hi") ||
                        I.has("relu") || I.has("pack");
  return !Modified && !PtxType::firstOf(I).Floating &&
         !PtxType::lastOf(I).Floating &&
         llvm::none_of(I.Operands, [](StringRef Operand) {
           return Operand.starts_with("{");
         });
}

bool move(PtxInterpreter &P, const PtxInstruction &I) {
  if (I.operand(0).starts_with("{") || I.operand(1).starts_with("{"))
    return derive(P, I);
  P.write(I.operand(0), P.read(I.operand(1)));
  return true;
}

Term compute(StringRef Name, Term A, Term B, Term C, PtxType Type) {
  const Term One = A.pool().constant(1);
  if (Name == "add" || Name == "sub")
    return Name == "add" ? A + B : A - B;
  if (Name == "mul" || Name == "mad")
    return Name == "mul" ? A * B : A * B + C;
  if (Name == "div" || Name == "rem")
    return Name == "div" ? A / B : A % B;
  if (Name == "min" || Name == "max")
    return Name == "min" ? minimum(A, B) : maximum(A, B);
  if (Name == "shl" || Name == "shr")
    return Name == "shl" ? shiftLeft(A, B) : shiftRight(A, B);
  if (Name == "and" || Name == "or")
    return Name == "and" ? bitAnd(A, B) : bitOr(A, B);
  if (Name == "xor")
    return bitXor(A, B);
  if (Name == "not")
    return Type.Bits == 1 ? equal(A, 0) : A * -1 - 1;
  if (Name == "neg" || Name == "abs")
    return Name == "neg" ? A * -1 : maximum(A, A * -1);
  if (Name == "popc")
    return countBits(Op::PopCount, A);
  return Name == "bfe" && !Type.Signed
             ? bitAnd(shiftRight(A, B), shiftLeft(One, C) - 1)
             : Term();
}

bool integer(PtxInterpreter &P, const PtxInstruction &I) {
  if (!isPlain(I))
    return derive(P, I);
  const PtxType Type = PtxType::lastOf(I);
  const PtxType Wide = {Type.Bits * (I.has("wide") ? 2 : 1), Type.Signed};
  auto Operand = [&](size_t Index, PtxType As) {
    return Index < I.Operands.size() ? P.read(I.Operands[Index], As)
                                     : P.evaluator().pool().constant(0);
  };
  const Term Result = compute(I.Words[0], Operand(1, Type), Operand(2, Type),
                              Operand(3, Wide), Type);
  if (!Result)
    return derive(P, I);
  P.write(I.operand(0),
          Type.Bits == 1 ? Result : wrap(Result, Wide.Bits, Wide.Signed));
  return true;
}

bool convert(PtxInterpreter &P, const PtxInstruction &I) {
  if (!isPlain(I))
    return derive(P, I);
  const PtxType To = PtxType::firstOf(I);
  P.write(I.operand(0),
          wrap(P.read(I.operand(1), PtxType::lastOf(I)), To.Bits, To.Signed));
  return true;
}

bool compare(PtxInterpreter &P, const PtxInstruction &I) {
  const PtxType Type = PtxType::lastOf(I);
  if (Type.Floating || I.Words.size() != 3 || I.Operands.size() != 3)
    return derive(P, I);
  const Term A = P.read(I.Operands[1], Type), B = P.read(I.Operands[2], Type);
  auto Less = [&](Term X, Term Y) {
    return Type.Signed ? less(X, Y) : lessUnsigned(X, Y);
  };
  const Term Holds = llvm::StringSwitch<Term>(I.Words[1])
                         .Case("eq", equal(A, B))
                         .Case("ne", negation(equal(A, B)))
                         .Cases({"lt", "lo"}, Less(A, B))
                         .Cases({"gt", "hi"}, Less(B, A))
                         .Cases({"le", "ls"}, negation(Less(B, A)))
                         .Default(negation(Less(A, B)));
  const auto [Result, Opposite] = I.Operands[0].split('|');
  P.write(Result.trim(), Holds);
  P.write(Opposite.trim(), negation(Holds));
  return true;
}

bool choose(PtxInterpreter &P, const PtxInstruction &I) {
  P.write(I.operand(0), select(nonZero(P.read(I.operand(3))),
                               P.read(I.operand(1)), P.read(I.operand(2))));
  return true;
}

bool convertAddress(PtxInterpreter &P, const PtxInstruction &I) {
  const Term Given = P.read(I.operand(1));
  const Term Converted = I.has("to") ? sharedAddress(Given) : asPointer(Given);
  P.write(I.operand(0), Converted ? Converted : Given);
  return true;
}

bool mapAddress(PtxInterpreter &P, const PtxInstruction &I) {
  P.write(I.operand(0), P.evaluator().peers().inBlock(P.read(I.operand(1)),
                                                      P.read(I.operand(2))));
  return true;
}

bool jump(PtxInterpreter &P, const PtxInstruction &I) {
  P.jump(I.operand(0));
  return true;
}

bool stop(PtxInterpreter &P, const PtxInstruction & /*I*/) {
  P.evaluator().abortIf(P.evaluator().pool().truth(true), P.site());
  return true;
}

constexpr auto Rows = std::to_array<Opcode>({
    {"mov", move},
    {"add sub mul mad div rem min max shl shr and or xor not neg abs popc bfe",
     integer},
    {"cvt", convert},
    {"setp", compare},
    {"selp", choose},
    {"cvta", convertAddress},
    {"mapa", mapAddress},
    {"bra", jump},
    {"trap exit", stop},
    {"fma rcp sqrt rsqrt sin cos lg2 ex2 tanh copysign testp set slct addc "
     "subc madc mul24 mad24 sad clz bfind "
     "brev bfi bmsk szext fns dp4a dp2a cnot lop3 shf prmt isspacep getctarank "
     "createpolicy vadd vsub vabsdiff "
     "vmin vmax vshl vshr vmad vset vadd2 vsub2 vabsdiff2 vmin2 vmax2 vset2 "
     "vadd4 vsub4 vabsdiff4 vmin4 vmax4 vset4",
     derive},
    {"nanosleep pmevent brkpt", ignore},
});

} // namespace

llvm::ArrayRef<Opcode> arithmeticOpcodes() { return Rows; }

} // namespace cudatidy
