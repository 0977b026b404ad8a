// Follows which threads may touch which shared bytes between barriers, in a
// replay where an unknown condition may go either way.
#pragma once

#include "execution/Replay.h"

#include "llvm/ADT/SetVector.h"

namespace cudatidy {

/// What such a replay leaves for a solver.
struct Unsettled {
  /// Accesses that it cannot place inside their objects.
  llvm::SetVector<const Access *> Bounds;
  /// Accesses that no barrier is sure to separate, and that may meet.
  llvm::SetVector<std::pair<const Access *, const Access *>> Pairs;
};

std::unique_ptr<Monitor> watchFootprints(Replay &R, Unsettled &Left);

} // namespace cudatidy
