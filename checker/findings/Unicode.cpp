#include "findings/Unicode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudatidy {
namespace {

unsigned columnAfter(StringRef LineStart) {
  LineStart.consume_front("\xEF\xBB\xBF");
  return toUtf16(LineStart).size();
}

TextPosition positionAfter(StringRef Before) {
  return {static_cast<unsigned>(Before.count('\n')),
          columnAfter(Before.substr(Before.rfind('\n') + 1))};
}

} // namespace

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::u16string toUtf16(StringRef Text) {
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(validUtf8(Text), Units);
  return {Units.begin(), Units.end()};
}

TextRange rangeOf(const Location &At) {
  auto PositionOf = [&](unsigned Column) -> TextPosition {
    return {std::max(At.Line, 1U) - 1,
            columnAfter(
                StringRef(At.SourceLine).take_front(std::max(Column, 1U) - 1))};
  };
  return {PositionOf(At.Column), PositionOf(std::max(At.Column, At.EndColumn))};
}

TextRange rangeOf(const Edit &Change, StringRef Content) {
  return {positionAfter(Content.take_front(Change.Offset)),
          positionAfter(Content.take_front(Change.Offset + Change.Length))};
}

std::string percentEncoded(StringRef Path) {
  std::string Text;
  for (const char C : Path)
    Text += isAlnum(C) || StringRef("/-._~").contains(C)
                ? std::string(1, C)
                : "%" + toHex(StringRef(&C, 1));
  return Text;
}

std::string percentDecoded(StringRef Text) {
  std::string Path;
  for (size_t I = 0; I < Text.size(); ++I) {
    uint8_t Byte = Text[I];
    if (Byte == '%' && I + 2 < Text.size() &&
        tryGetHexFromNibbles(Text[I + 1], Text[I + 2], Byte))
      I += 2;
    Path += static_cast<char>(Byte);
  }
  return Path;
}

} // namespace cudatidy
