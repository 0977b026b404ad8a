// GCC as the host compiler: its version, its macros and its own headers.
#pragma once

#include "frontend/command/CommandLine.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/Support/VersionTuple.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudatidy {

/// The version of the GCC whose library \p Search reads, unless \p Line's host
/// compiler is Clang. Adds GCC's own headers, such as omp.h, to \p Search.
std::optional<llvm::VersionTuple> adoptGcc(const CommandLine &Line,
                                           clang::HeaderSearchOptions &Search);

/// Has the project's files see the macros that name \p Gcc. System headers keep
/// Clang's, because they choose built-ins by them.
std::unique_ptr<clang::PPCallbacks> showGccMacros(clang::Preprocessor &PP,
                                                  llvm::VersionTuple Gcc);

} // namespace cudatidy
