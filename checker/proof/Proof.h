// Shows accesses to be in bounds and free of races. A replay can only fail to
// find a fault in the scenarios that it tries; this covers every value of the
// unknowns, every block of the grid and all data, for the block sizes that were
// replayed.
#pragma once

#include "verdict/KernelRun.h"

namespace cudatidy {

/// Why each shared or global access that is not proved safe is not.
using OpenQuestions = llvm::DenseMap<const Access *, llvm::StringRef>;

OpenQuestions prove(const KernelRun &Run);

} // namespace cudatidy
