// `--reproduce`
#pragma once

#include "Invocation.h"

namespace cudatidy {

/// Writes a program for each finding of a kernel, or says why there is none.
llvm::Error writeReproducers(const Invocation &Asked,
                             llvm::ArrayRef<Finding> Findings);

} // namespace cudatidy
