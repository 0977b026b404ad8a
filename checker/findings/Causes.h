// Problems that share a cause, so that it is said once.
#pragma once

#include "findings/Problem.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudatidy {

struct Cause {
  Problem First;
  std::vector<Location> Others; ///< Where else the same is said.
};

/// Groups the problems of \p Units, in the order of their first mention.
std::vector<Cause> byCause(llvm::ArrayRef<std::vector<Problem>> Units);

} // namespace cudatidy
