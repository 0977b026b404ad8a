// The files that the command's flags have it write.
#pragma once

#include "Invocation.h"

namespace cudatidy {

/// Fails if a flag names a file that is not one of that flag's own making. A
/// flag before a glob takes the first source file as its value.
llvm::Error checkOutputFiles(const Invocation &Asked);

/// Writes the baseline, and then takes the findings out of \p Result.
llvm::Error acceptFindings(const Invocation &Asked, RunResult &Result);

/// Writes the exported fixes, the profiles and the depfile, if asked for.
llvm::Error writeFiles(const Invocation &Asked, const ConfigFinder &Configs,
                       const RunResult &Result);

} // namespace cudatidy
