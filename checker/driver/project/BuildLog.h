// Compile commands from what a build prints, or from its build.ninja.
#pragma once

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

using Commands = std::vector<clang::tooling::CompileCommand>;

/// Reads lines of shell commands, such as `make -n` prints, that start in
/// \p Folder. It follows `cd` and Make's messages, and expands nothing.
Commands readBuildLog(llvm::StringRef Text, llvm::StringRef Folder);

/// The commands of the Ninja file \p Path, as such a log.
llvm::Expected<std::string> ninjaAsLog(llvm::StringRef Path);

} // namespace cudatidy
