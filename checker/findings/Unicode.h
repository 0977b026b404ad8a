// Source text for formats that need valid UTF-8 and count in UTF-16.
#pragma once

#include "findings/Finding.h"

#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// \p Text, with U+FFFD for the bytes that are not UTF-8.
std::string validUtf8(llvm::StringRef Text);
std::u16string toUtf16(llvm::StringRef Text);

/// Both from 0. The column counts UTF-16 code units, and no byte-order mark.
struct TextPosition {
  unsigned Line = 0;
  unsigned Column = 0;

  auto operator<=>(const TextPosition &) const = default;
};

struct TextRange {
  TextPosition Begin, End;
};

TextRange rangeOf(const Location &At);
/// What \p Change replaces in \p Content, the text of its file.
TextRange rangeOf(const Edit &Change, llvm::StringRef Content);

/// \p Path with the bytes escaped that a URI cannot hold.
std::string percentEncoded(llvm::StringRef Path);
std::string percentDecoded(llvm::StringRef Text);

} // namespace cudatidy
