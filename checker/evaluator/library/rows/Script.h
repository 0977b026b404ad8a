// The language in which a row says what a call does. docs/libraries.md
// describes it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace cudatidy {

/// A statement or an expression. It refers to the text that it was read from.
struct Phrase {
  enum class Kind : uint8_t {
    Number,
    String,
    Name,
    OptionalName, ///< `?name`, which need not be a parameter.
    Member,       ///< `Word` of the first part.
    Index,
    Unary, ///< `Word` is the operator.
    Binary,
    Choice,
    Call, ///< Of `Word`.
    Assignment,
    If,
    For, ///< `Word` counts up to the first part.
    Block,
  };

  Kind Is = Kind::Block;
  llvm::StringRef Word;
  std::vector<Phrase> Parts;
  int64_t Number = 0;
  llvm::StringRef Text;
};

llvm::Expected<Phrase> parseScript(llvm::StringRef Text);

} // namespace cudatidy
