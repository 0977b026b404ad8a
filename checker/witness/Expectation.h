// What a fault looks like on a GPU.
#pragma once

#include "witness/Recording.h"

namespace cudatidy {

/// A recipe with only its debug flag, its tool, what to expect, and whether it
/// may hang.
Recipe expectationOf(const KernelRun &Run, const Fault &F,
                     const Recording &Kept);

} // namespace cudatidy
