// How much of its grid a reproducer has to launch.
#pragma once

#include "verdict/KernelRun.h"

namespace cudatidy {

/// A fault in shared memory needs only some of the blocks, unless the kernel
/// can tell that they are missing. racecheck takes minutes over a real grid,
/// and buffers of unknown size would have to be sized for all of it.
Triple gridToLaunch(const KernelRun &Run, const Fault &F);

} // namespace cudatidy
