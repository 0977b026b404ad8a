// Turns a fault's scenario into a launch that a program could make.
#pragma once

#include "witness/Recording.h"

namespace cudatidy {

/// Fills in `Launched`, and what `Rerun` takes from the kernel and the fault.
void describeSetup(const KernelRun &Run, const Fault &F, const Recording &Kept,
                   Evidence &Shown);

} // namespace cudatidy
