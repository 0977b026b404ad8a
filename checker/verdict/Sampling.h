#pragma once

#include "execution/LoopNest.h"
#include "execution/Scenario.h"

namespace cudatidy {

/// The blocks to replay: the first, its neighbours if blocks could meet, the
/// one in which the data ends, and the last.
std::vector<Triple> sampleBlocks(const LoopNest &Kernel, const Scenario &World);

} // namespace cudatidy
