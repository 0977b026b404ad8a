#pragma once

#include "verdict/KernelRun.h"

namespace cudatidy {

/// Replays the kernel in the scenarios that its launch provides for, and keeps
/// the faults that no kinder choice of the unknowns avoids.
Exploration explore(const KernelRun &Run);

} // namespace cudatidy
