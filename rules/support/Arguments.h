// Checks the arguments of a call against its row of the table.
#pragma once

#include "support/HostNotes.h"

namespace cudatidy {

/// Whether \p Work is of cuBLAS or the like, or is the project's own, rather
/// than of the runtime, Thrust or CUB.
inline bool isLibraryCall(const DeviceCall &Work) {
  return Work.Of == Vendor::Library || Work.Of == Vendor::Project;
}

/// Reports the first requirement that \p Work breaks, or else the first buffer
/// that it overruns. Says whether there is one.
bool checkArguments(const HostRun &Run, const DeviceCall &Work,
                    Reporter &Report);

} // namespace cudatidy
