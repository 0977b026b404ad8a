#include "evaluator/ptx/Ptx.h"

#include "logic/Rewrite.h"
#include "trace/Object.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

/// Tells a shared address from other values that the model has lost.
constexpr int64_t SharedAddressMark = 1;
constexpr Range SharedWindow = {0, int64_t{1} << 24};
constexpr int64_t MatrixRows = 8, MatrixRowBytes = 16;

/// The qualifiers of `ld` and `st` that change only the route of the data.
constexpr auto Routes =
    std::to_array<StringRef>({"global", "shared", "shared::cta", "weak", "nc",
                              "ca", "cg", "cs", "lu", "cv", "wb", "wt"});

bool isSharedAddress(Term T) {
  return T.is(Op::Untracked) && T.value() == SharedAddressMark;
}

/// \p Address as a pointer, if it is one or is an offset from a shared address.
Term asPointer(Term Address) {
  if (soleObject(Address))
    return Address;
  const Term Plain = idealised(Address);
  for (const auto &[Part, Factor] : Linear(Plain).Parts)
    if (isSharedAddress(Part) && Factor == 1 &&
        pointersBehind(Plain - Part).empty())
      return Part[0] + (Plain - Part);
  return {};
}

/// The bytes that `ld` or `st` moves with \p Qualifiers; 0 if it is not plain.
int64_t plainWidth(llvm::ArrayRef<StringRef> Qualifiers) {
  int64_t Count = 1, Bits = 0;
  for (const StringRef Word : Qualifiers) {
    if (llvm::is_contained(Routes, Word) || Word.starts_with("L1::") ||
        Word.starts_with("L2::"))
      continue;
    if (Word.empty() || !StringRef("vbusf").contains(Word.front()) ||
        !llvm::to_integer(Word.drop_front(),
                          Word.front() == 'v' ? Count : Bits))
      return 0;
  }
  return Count * Bits / CHAR_BIT;
}

struct Instruction {
  StringRef Predicate;
  llvm::SmallVector<StringRef, 8> Opcode;
  /// A vector's registers count one by one.
  llvm::SmallVector<StringRef, 8> Arguments;

  explicit Instruction(StringRef Text) {
    auto TakeWord = [&] {
      const StringRef Word = Text.take_until(
          [](char C) { return llvm::isSpace(C) || C == '[' || C == '{'; });
      Text = Text.drop_front(Word.size()).ltrim();
      return Word;
    };
    if (Text.consume_front("@"))
      Predicate = TakeWord();
    TakeWord().split(Opcode, '.');
    for (const StringRef Argument : llvm::split(Text, ','))
      Arguments.push_back(Argument.trim(" \t\n{}"));
  }

  [[nodiscard]] bool has(StringRef Word) const {
    return llvm::is_contained(Opcode, Word);
  }
};

llvm::SmallVector<Instruction, 2> instructionsOf(StringRef Code) {
  llvm::SmallVector<Instruction, 2> Found;
  for (const StringRef Statement : llvm::split(Code, ';'))
    if (const StringRef Text = Statement.trim(" \t\n{}");
        !Text.empty() && !Text.starts_with(".reg"))
      Found.emplace_back(Text);
  return Found;
}

/// The value of an input or a literal; null for anything else.
Term operandOf(StringRef Text, llvm::ArrayRef<Term> Operands) {
  Text = Text.trim();
  const bool IsOperand = Text.consume_front("%");
  uint32_t Number = 0;
  if (!llvm::to_integer(Text, Number))
    return {};
  if (IsOperand)
    return Number < Operands.size() ? Operands[Number] : Term();
  return Operands.back().pool().constant(Number);
}

class TransferReader {
public:
  explicit TransferReader(llvm::ArrayRef<Term> Operands) : Operands(Operands) {}

  std::optional<PtxTransfer> read(StringRef Code) {
    std::optional<PtxTransfer> Found;
    for (const Instruction &Next : instructionsOf(Code)) {
      if (!Found && setsPredicate(Next))
        continue;
      if (Found)
        return std::nullopt;
      Found = transferOf(Next);
      if (!Found || (!Next.Predicate.empty() && Next.Predicate != TestName))
        return std::nullopt;
      Found->Predicate = Next.Predicate.empty() ? Term() : Test;
    }
    return Found;
  }

private:
  [[nodiscard]] Term valueOf(StringRef Text) const {
    return operandOf(Text, Operands);
  }

  [[nodiscard]] Term pointerOf(StringRef Text) const {
    if (!Text.consume_front("[") || !Text.consume_back("]"))
      return {};
    const auto [Register, Displacement] = Text.split('+');
    const Term Base = valueOf(Register);
    const Term Pointer = Base ? asPointer(Base) : Term();
    const Term Offset = valueOf(Displacement.empty() ? "0" : Displacement);
    return Pointer && Offset ? Pointer + Offset : Term();
  }

  bool setsPredicate(const Instruction &I) {
    if (I.Opcode.front() != "setp" || !I.has("ne") || I.Arguments.size() != 3 ||
        I.Arguments[2] != "0" || !I.Predicate.empty() ||
        !valueOf(I.Arguments[1]))
      return false;
    TestName = I.Arguments[0];
    Test = nonZero(valueOf(I.Arguments[1]));
    return true;
  }

  [[nodiscard]] std::optional<PtxTransfer> copyOf(const Instruction &I) const {
    if (!I.has("async") || (!I.has("ca") && !I.has("cg")) ||
        I.Arguments.size() < 3)
      return std::nullopt;
    const Term Size = valueOf(I.Arguments[2]);
    const PtxTransfer Copy = {.Is = PtxTransfer::Kind::AsyncCopy,
                              .From = pointerOf(I.Arguments[1]),
                              .To = pointerOf(I.Arguments[0]),
                              .Bytes = Size ? Size.constant().value_or(0) : 0,
                              .ReadsAll = I.Arguments.size() == 3 ||
                                          valueOf(I.Arguments[3]) == Size};
    return Copy.To && Copy.Bytes > 0 ? std::optional(Copy) : std::nullopt;
  }

  [[nodiscard]] std::optional<PtxTransfer>
  transferOf(const Instruction &I) const {
    using enum PtxTransfer::Kind;
    const StringRef Name = I.Opcode.front();
    const int64_t Width = plainWidth(llvm::ArrayRef(I.Opcode).drop_front());
    PtxTransfer Made;
    if (Name == "cp")
      return copyOf(I);
    if (Name == "ld")
      Made = {
          .Is = Load, .From = pointerOf(I.Arguments.back()), .Bytes = Width};
    else if (Name == "st")
      Made = {
          .Is = Store, .To = pointerOf(I.Arguments.front()), .Bytes = Width};
    // It has one register for each matrix.
    else if (Name == "ldmatrix" && I.has("m8n8") && I.has("b16"))
      Made = {.Is = MatrixLoad,
              .From = pointerOf(I.Arguments.back()),
              .Bytes = MatrixRowBytes,
              .Lanes = MatrixRows * (std::ssize(I.Arguments) - 1)};
    return (Made.From || Made.To) && Made.Bytes > 0 ? std::optional(Made)
                                                    : std::nullopt;
  }

  llvm::ArrayRef<Term> Operands;
  StringRef TestName;
  Term Test;
};

} // namespace

std::optional<PtxTransfer> readTransfer(StringRef Code,
                                        llvm::ArrayRef<Term> Operands) {
  return TransferReader(Operands).read(Code);
}

bool isBlockBarrier(StringRef Code) {
  static const llvm::Regex Pattern(
      "^[[:space:]]*bar(rier)?(\\.cta)?\\.sync(\\.aligned)?[[:space:]]+0[[:"
      "space:]]*;[[:space:]]*$");
  return Pattern.match(Code);
}

bool mayOrderThreads(StringRef Code) {
  static const llvm::Regex Pattern("(^|[^a-z])m?bar(rier)?\\.|%bar|call ");
  return Pattern.match(Code);
}

bool isFence(StringRef Code) {
  return llvm::any_of(std::array{"membar", "fence", ".acq", ".rel"},
                      [&](StringRef Word) { return Code.contains(Word); });
}

bool dependsOnThread(StringRef Code) {
  static const llvm::Regex Pattern(
      "%(n?tid|n?ctaid|lane|warp|smid|clock|cluster|global)|(shfl|vote|elect|"
      "match|redux)\\.");
  return Pattern.match(Code);
}

std::string opcodeOf(StringRef Code) {
  const auto All = instructionsOf(Code);
  const auto *Found = llvm::find_if(All, [](const Instruction &I) {
    return mayOrderThreads(llvm::join(I.Opcode, ".")) ||
           llvm::any_of(I.Arguments, [](StringRef Argument) {
             return Argument.starts_with("[");
           });
  });
  return All.empty()
             ? ""
             : llvm::join((Found == All.end() ? All.front() : *Found).Opcode,
                          ".");
}

std::vector<PtxCopyStep> readCopySteps(StringRef Code,
                                       llvm::ArrayRef<Term> Operands) {
  std::vector<PtxCopyStep> Steps;
  for (const Instruction &I : instructionsOf(Code)) {
    if (I.Opcode.front() != "cp" || I.has("bulk"))
      continue;
    if (I.has("commit_group"))
      Steps.push_back({.Commits = true});
    else if (I.has("wait_all"))
      Steps.emplace_back();
    else if (const Term Count = I.has("wait_group")
                                    ? operandOf(I.Arguments[0], Operands)
                                    : Term())
      Steps.push_back({.Spared = Count.constant()});
  }
  return Steps;
}

Term sharedAddress(Term Pointer) {
  return Pointer.pool().make(Op::Untracked, Pointer, SharedAddressMark,
                             SharedWindow);
}

llvm::SmallVector<Term, 2> pointersBehind(Term Value) {
  // An address is a few steps of arithmetic; a hash may be millions.
  constexpr unsigned MostSteps = 128;
  unsigned Steps = 0;
  llvm::SmallVector<Term, 2> Pointers;
  walk(Value, [&](Term T) {
    if (isSharedAddress(T))
      Pointers.push_back(T[0]);
    return T.has(OnInexact | OnDeviceLoop) && ++Steps < MostSteps;
  });
  return Pointers;
}

} // namespace cudatidy
