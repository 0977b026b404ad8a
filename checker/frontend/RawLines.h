// A file's tokens before preprocessing, for questions about its conditionals.
#pragma once

#include "frontend/Place.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace cudatidy {

/// A line, joined with its continuations and without comments. Never empty.
struct RawLine {
  llvm::SmallVector<llvm::StringRef, 8> Tokens;

  /// "if", "define" and so on; empty for a line of code.
  [[nodiscard]] llvm::StringRef directive() const {
    return Tokens.size() > 1 && Tokens[0] == "#" ? Tokens[1] : "";
  }
};

/// The whole lines from the one where \p Range begins to the one where it ends.
std::vector<RawLine> rawLines(const Place &Range);

/// Whether a pragma of OpenACC or OpenMP sends the statement \p At to a GPU.
bool isOffloaded(const Place &At);

/// Whether \p At is under a conditional that tests the system or its `long`.
bool isPlatformSpecific(const Place &At);

} // namespace cudatidy
