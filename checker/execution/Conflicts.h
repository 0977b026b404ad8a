// Which two uses of memory by the host and its streams may not overlap in time.
#pragma once

#include "trace/Uses.h"

namespace cudatidy {

/// Whether the two are known to touch the same bytes, in ways whose order
/// matters. A stream-ordered allocation, or a release, touches all of them.
bool conflicts(const Use &Pending, const Use &Next);

} // namespace cudatidy
