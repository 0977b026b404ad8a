#include "evaluator/ptx/Parser.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

std::string withoutComments(StringRef Code) {
  std::string Text;
  while (!Code.empty()) {
    if (Code.starts_with("//") || Code.starts_with("/*")) {
      Code = Code.split(Code.starts_with("//") ? "\n" : "*/").second;
      Text += ' ';
    } else {
      Text += Code.front();
      Code = Code.drop_front();
    }
  }
  return Text;
}

/// Splits at the commas outside brackets.
llvm::SmallVector<StringRef, 4> splitList(StringRef List) {
  llvm::SmallVector<StringRef, 4> Parts;
  int Depth = 0;
  size_t Start = 0;
  for (const auto [At, C] : llvm::enumerate(List)) {
    Depth += StringRef("[{(").contains(C) ? 1 : 0;
    Depth -= StringRef("]})").contains(C) ? 1 : 0;
    if (C == ',' && Depth == 0)
      Parts.push_back(List.slice(std::exchange(Start, At + 1), At).trim());
  }
  if (!List.trim().empty())
    Parts.push_back(List.drop_front(Start).trim());
  return Parts;
}

StringRef takeWord(StringRef &Text) {
  const StringRef Word = Text.take_until(
      [](char C) { return llvm::isSpace(C) || C == '[' || C == '{'; });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

/// Empty if \p Text does not start with one.
StringRef takeLabel(StringRef &Text) {
  const StringRef Name = Text.take_while(
      [](char C) { return llvm::isAlnum(C) || StringRef("_$%=").contains(C); });
  StringRef Rest = Text.drop_front(Name.size()).ltrim();
  if (Name.empty() || !Rest.consume_front(":"))
    return "";
  Text = Rest;
  return Name;
}

} // namespace

PtxText::PtxText(StringRef Code) : Text(withoutComments(Code)) {
  for (StringRef Statement : llvm::split(Text, ';')) {
    for (StringRef Label = "start"; !Label.empty();) {
      Statement = Statement.ltrim(" \t\r\n{}");
      if (Label = takeLabel(Statement); !Label.empty())
        Instructions.push_back({.Label = Label});
    }
    if (Statement.empty() || Statement.starts_with("."))
      continue;
    PtxInstruction &Next = Instructions.emplace_back();
    if (Statement.consume_front("@"))
      Next.Predicate = takeWord(Statement);
    Next.Opcode = takeWord(Statement);
    Next.Opcode.split(Next.Words, '.');
    Next.Operands = splitList(Statement);
  }
}

bool PtxText::readsSpecialRegister() const {
  return llvm::any_of(Instructions, [](const PtxInstruction &I) {
    const StringRef Name = I.operand(1).ltrim('%');
    return I.operand(1).starts_with("%") && !Name.empty() &&
           llvm::isAlpha(Name.front());
  });
}

llvm::SmallVector<StringRef, 4> elementsOf(StringRef Operand) {
  if (Operand.starts_with("{") || Operand.starts_with("["))
    return splitList(Operand.drop_front().drop_back());
  return {Operand};
}

} // namespace cudatidy
