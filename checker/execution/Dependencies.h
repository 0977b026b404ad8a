#pragma once

#include "trace/Event.h"

namespace cudatidy {

/// Whether \p Use, in a kernel that overlaps the one before it, may be held
/// back until that has ended: by its own thread's wait, or through a barrier by
/// another's.
bool followsDependencyWait(const Trace &Events, const Event &Use);

} // namespace cudatidy
