#include "evaluator/ptx/Interpreter.h"

#include "evaluator/ptx/Opcodes.h"
#include "trace/Opaque.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

bool jumpsBack(llvm::ArrayRef<PtxInstruction> All) {
  llvm::SmallVector<StringRef, 2> Passed;
  return llvm::any_of(All, [&](const PtxInstruction &I) {
    Passed.push_back(I.Label);
    return I.has("bra") && llvm::is_contained(Passed, I.operand(0));
  });
}

bool isFloating(Term T) { return T.is(Op::Apply) || T.is(Op::Ratio); }

} // namespace

PtxType PtxType::named(StringRef Word) {
  if (Word == "pred")
    return {.Bits = 1};
  if (Word.starts_with("e4m3") || Word.starts_with("e5m2"))
    return {.Bits = Word.ends_with("x2") ? 16U : 8U, .Floating = true};
  const auto [Single, Packed] = Word.split('x');
  const StringRef Kind = Single.take_while(llvm::isAlpha);
  PtxType Type = {.Signed = Kind == "s",
                  .Floating = Kind == "f" || Kind == "bf" || Kind == "tf"};
  if ((!Type.Floating && !Type.Signed && Kind != "u" && Kind != "b") ||
      !llvm::to_integer(Single.drop_front(Kind.size()), Type.Bits, 10))
    return {};
  Type.Bits *= Packed == "2" ? 2 : 1;
  return Type;
}

PtxType PtxType::firstOf(const PtxInstruction &I) {
  for (const StringRef Word : I.Words)
    if (const PtxType Type = named(Word); Type.Bits != 0)
      return Type;
  return {};
}

PtxType PtxType::lastOf(const PtxInstruction &I) {
  for (const StringRef Word : llvm::reverse(I.Words))
    if (const PtxType Type = named(Word); Type.Bits != 0)
      return Type;
  return {};
}

Reach reachOf(const PtxInstruction &I, Reach Otherwise) {
  if (I.has("cta") || I.has("cluster"))
    return I.has("cta") ? Reach::Block : Reach::Cluster;
  return Otherwise;
}

Term PtxInterpreter::unknown() {
  return E.memory().unknown({Scalar::Signed, 8});
}

PtxOperand *PtxInterpreter::operandNamed(StringRef Name) {
  if (!Name.consume_front("%"))
    return nullptr;
  int Number = -1;
  if (Name.starts_with("["))
    Number = Asm.getNamedOperand(Name.trim("[]"));
  else if (!llvm::to_integer(Name, Number, 10))
    return nullptr;
  return Number >= 0 && Number < std::ssize(Operands) ? &Operands[Number]
                                                      : nullptr;
}

Term PtxInterpreter::specialRegister(StringRef Name) {
  using enum Evaluator::Builtin;
  const auto [Base, Suffix] = Name.split('.');
  const size_t Axis =
      Suffix.size() == 1 ? StringRef("xyz").find(Suffix) : StringRef::npos;
  if (Axis != StringRef::npos) {
    if (const auto Which =
            llvm::StringSwitch<std::optional<Evaluator::Builtin>>(Base)
                .Case("tid", ThreadIdx)
                .Case("ctaid", BlockIdx)
                .Case("ntid", BlockDim)
                .Case("nctaid", GridDim)
                .Default(std::nullopt))
      return E.builtin(*Which, Axis);
    if (Base == "cluster_ctaid" || Base == "cluster_nctaid")
      return Base == "cluster_ctaid" ? Emit.indexInCluster(Axis)
                                     : Emit.clusterDim(Axis);
    if (Base == "clusterid" || Base == "nclusterid")
      return E.builtin(Base == "clusterid" ? BlockIdx : GridDim, Axis) /
             Emit.clusterDim(Axis);
  }
  if (Name == "cluster_ctarank" || Name == "cluster_nctarank")
    return Name == "cluster_ctarank" ? Emit.rankInCluster()
                                     : Emit.clusterSize();
  if (Name == "laneid")
    return E.threadRank() % WarpSize;
  if (!Name.consume_front("lanemask_"))
    return unknown();
  const Term Own = shiftLeft(E.pool().constant(1), E.threadRank() % WarpSize);
  const Term All =
      E.pool().constant(Range::ofBits(WarpSize, /*Signed=*/false).High);
  return llvm::StringSwitch<Term>(Name)
      .Case("eq", Own)
      .Case("lt", Own - 1)
      .Case("le", Own * 2 - 1)
      .Case("ge", All - Own + 1)
      .Default(All - Own * 2 + 1);
}

Term PtxInterpreter::read(StringRef Operand) {
  if (Operand.consume_front("!"))
    return equal(read(Operand), 0);
  if (const PtxOperand *Given = operandNamed(Operand))
    return Given->Value ? Given->Value : unknown();
  if (const Term Held = Registers.lookup(Operand.ltrim('%')))
    return Held;
  if (Operand.starts_with("%"))
    return specialRegister(Operand.ltrim('%'));
  if (Operand == "WARP_SZ")
    return E.pool().constant(WarpSize);
  const bool Negative = Operand.consume_front("-");
  if (uint64_t Number = 0; llvm::to_integer(Operand.rtrim('U'), Number))
    return E.pool().constant(
        static_cast<int64_t>(Negative ? 0 - Number : Number));
  return !Operand.empty() && llvm::isDigit(Operand.front())
             ? applied(Operand, E.pool().truth(Negative))
             : unknown();
}

llvm::SmallVector<Term, 8>
PtxInterpreter::readAll(llvm::ArrayRef<StringRef> List) {
  llvm::SmallVector<Term, 8> Values;
  for (const StringRef Operand : List)
    for (const StringRef Element : elementsOf(Operand))
      Values.push_back(read(Element));
  return Values;
}

Term PtxInterpreter::read(StringRef Operand, PtxType Type) {
  const Term Value = read(Operand);
  if (isFloating(Value))
    return E.memory().untracked(
        Value, {Type.Signed ? Scalar::Signed : Scalar::Unsigned,
                std::max(Type.Bits / CHAR_BIT, 1U)});
  return Type.Bits <= 1 ? Value : wrap(Value, Type.Bits, Type.Signed);
}

Term PtxInterpreter::pointer(StringRef Operand) {
  if (!Operand.starts_with("[") || elementsOf(Operand).empty())
    return {};
  Term Address = E.pool().constant(0);
  for (const StringRef Part : llvm::split(elementsOf(Operand).front(), '+'))
    Address = Address + read(Part.trim());
  return asPointer(Address);
}

void PtxInterpreter::write(StringRef Operand, Term Value) {
  if (Operand.empty() || Operand == "_")
    return;
  PtxOperand *Given = operandNamed(Operand);
  Term &Held = Given ? Given->Value : Registers[Operand.ltrim('%')];
  Held = Held ? select(Enabled, Value, Held) : Value;
  if (Given)
    Given->Written = true;
}

void PtxInterpreter::writeDerived(StringRef Operand, Term Seed, bool Floating) {
  int64_t Number = 0;
  for (const StringRef Element : elementsOf(Operand))
    for (const StringRef Name : llvm::split(Element, '|')) {
      const Term Own = applied("part", {Seed, E.pool().constant(Number++)});
      write(Name.trim(),
            Floating ? Own : E.memory().untracked(Own, {Scalar::Signed, 8}));
    }
}

void PtxInterpreter::jump(StringRef Label) {
  const auto [Known, IsNew] = Jumped.try_emplace(Label, E.pool().truth(false));
  if (Known->second) {
    Known->second = either(Known->second, Enabled);
    Active = both(Active, negation(Enabled));
    return;
  }
  // Only a loop that waits for a barrier is known to end in its first round.
  E.mayOrder(Gap::Kind::Assembly, &Asm, "bra");
  for (PtxOperand &Given : Operands)
    if (Given.Home) {
      Given.Value = unknown();
      Given.Written = true;
    }
}

/// It may change any register and memory that it names, and be a barrier.
void PtxInterpreter::skip(const PtxInstruction &I) {
  const Opcode *Known = findOpcode(I);
  if (!Known || (Known->Traits & Orders) != 0)
    E.mayOrder(Gap::Kind::Assembly, &Asm, I.Opcode);
  else
    E.gap(Gap::Kind::Assembly, &Asm, I.Opcode);
  for (const StringRef Operand : I.Operands)
    for (const StringRef Element : elementsOf(Operand)) {
      const Term Value = read(Element.split('+').first.trim());
      soleObject(Value) ? E.invalidate(Value, &Asm)
                        : E.invalidateAddressed(Value, &Asm);
    }
  if (!I.operand(0).starts_with("[") && !I.Operands.empty())
    for (const StringRef Element : elementsOf(I.operand(0)))
      if (const PtxOperand *Given = operandNamed(Element);
          !Given || Given->Home)
        write(Element, unknown());
}

void PtxInterpreter::execute(const PtxInstruction &I) {
  Enabled =
      I.Predicate.empty() ? Active : both(Active, nonZero(read(I.Predicate)));
  const Opcode *Known = findOpcode(I);
  E.branch(
      Enabled,
      [&] {
        if (!Known || !Known->Execute || !Known->Execute(*this, I))
          skip(I);
      },
      [] {});
}

void PtxInterpreter::run(const PtxText &Code) {
  Loops = jumpsBack(Code.instructions());
  Active = E.pool().truth(true);
  for (const PtxInstruction &I : Code.instructions()) {
    if (I.Label.empty())
      execute(I);
    else if (const Term Arriving = std::exchange(Jumped[I.Label], Term()))
      Active = either(Active, Arriving);
  }
}

} // namespace cudatidy
