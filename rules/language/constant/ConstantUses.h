// The parts of cuda-dynamic-constant that follow pointers.
#pragma once

#include "findings/Reporter.h"
#include "trace/HostRun.h"

namespace cudatidy {

/// Checks what \p Run and its kernels allocate into, copy to and write to
/// `__constant__` variables.
void checkConstantUses(const HostRun &Run, Reporter &Report);

} // namespace cudatidy
