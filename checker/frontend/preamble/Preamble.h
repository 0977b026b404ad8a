// Precompiled system headers, kept in the cache folder.
#pragma once

#include "frontend/CacheFolder.h"
#include "frontend/Session.h"

namespace cudatidy {

/// A system header that the project's code includes.
struct SystemHeader {
  std::string Name; ///< Between the angle brackets.
  std::string Path;
};

/// Preambles come in two layers. The base holds the prelude, and serves every
/// file with the same flags. One on top of it holds a file's system headers.
struct Preamble : std::enable_shared_from_this<Preamble> {
  /// Loads or builds the preamble of \p Headers on top of \p Base, or with no
  /// \p Base the base itself. Null if the cache cannot supply it.
  static std::shared_ptr<const Preamble>
  get(const CacheFolder &Cache, const PassSetup &Setup,
      std::shared_ptr<const Preamble> Base,
      llvm::ArrayRef<SystemHeader> Headers);

  /// Makes \p S, which has not begun, start from these headers.
  void attachTo(Session &S) const;

  /// Which of `Headers` brought in \p Loc of an attached session, if any.
  static std::optional<size_t> headerAt(clang::SourceLocation Loc,
                                        const clang::SourceManager &Sources);

  std::shared_ptr<const Preamble> Base;
  std::vector<SystemHeader> Headers;
  /// Empty if the headers have an error when they are parsed by themselves.
  llvm::StringRef Ast;
  /// How many of `Headers` come before that error.
  size_t Parsed = 0;
  llvm::StringRef MacroUses; ///< For `findMacroUse`.
  ArchMacros Macros;
  Dependencies Reads;
  std::string Source;
  CacheEntry Entry;
};

} // namespace cudatidy
