#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace cudatidy {

/// An assert that holds in every build: LLVM's own are compiled out, and a unit
/// that is named as not checked is better than a wrong answer.
inline void invariant(bool Holds, const char *What) {
  if (!Holds) [[unlikely]]
    llvm::reportFatalInternalError(llvm::Twine("invariant broken: ") + What);
}

} // namespace cudatidy
