// The part of cuda-host-call-on-device that the call graph alone decides.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"

namespace cudatidy {

/// Reports the host functions that the device code of \p V calls by name.
void checkDirectCalls(const Unit &U, const View &V, Reporter &Report);

} // namespace cudatidy
