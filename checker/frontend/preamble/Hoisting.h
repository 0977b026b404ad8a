// A preamble reads a file's system headers ahead of the project code that comes
// before them. This finds those headers, and checks that the move is harmless.
#pragma once

#include "frontend/preamble/Preamble.h"

namespace cudatidy {

/// The system headers beyond \p Base that \p Line's file seems to include. Only
/// the project's files are read, so a conditional may be guessed wrong.
std::vector<SystemHeader> guessSystemHeaders(const CommandLine &Line,
                                             const PassSetup &Setup,
                                             const Preamble &Base);

/// What a parse shows about the preamble that it started from.
struct HoistCheck {
  /// Where the project's code really includes each header.
  std::vector<clang::SourceLocation> IncludedAt;
  /// How many of the headers can be moved without changing what anything means.
  size_t Safe = 0;

  /// Watches the macros and includes of \p S, which has begun.
  void watch(Session &S, const Preamble &Hoisted);
  /// Finishes the check with the names that \p Roots refer to.
  void finish(llvm::ArrayRef<clang::Decl *> Roots,
              const clang::SourceManager &Sources);
};

} // namespace cudatidy
