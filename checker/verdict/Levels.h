// From what a fault assumes to how certain it is.
#pragma once

#include "detectors/Assumptions.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// When a fault happens.
enum class Certainty : uint8_t {
  Always,    ///< Whenever the code runs.
  Sometimes, ///< In a case that the code itself provides for.
  Possible,  ///< For some values of what is out of sight.
};

Certainty certaintyOf(const Assumptions &Made);

inline bool isOnlyPossible(const Assumptions &Made) {
  return certaintyOf(Made) == Certainty::Possible;
}

/// A sentence for each of \p Made that the figures of a witness do not show.
llvm::SmallVector<llvm::StringRef, 2> describe(const Assumptions &Made);

} // namespace cudatidy
